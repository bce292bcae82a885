import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { imagesOfDefaults } from "../../../generators/consul/charts/own-values.ts";
import { toolkit } from "../../support/toolkit.ts";
import { renderProject } from "../../../lib/project/outputs.ts";
import { folderWith } from "../../support/folders.ts";
import { changeWarnings, findingsOf, lint, render } from "../../support/render.ts";
import { helmRelease } from "./installers.ts";
import { peering, single } from "./topologies.ts";

/** The values.yaml of a later chart, which reads all that Keelson writes and one key more. */
async function defaultsOf(version) {
  const written = (await render(single())).yaml("consul/dc1/values.yaml");
  const imageK8S = `hashicorp/consul-k8s-control-plane:${version}`;
  return stringify({
    ...written,
    global: { ...written.global, imageK8S, quic: { enabled: false } },
    meshGateway: {},
    tests: {},
  });
}

async function findingsIn(files) {
  const root = folderWith(files);
  const targets = [{ environment: undefined, topology: join(root, "keelson.yaml"), out: root, isSelected: true }];
  const findings = await renderProject({ root, targets }, toolkit, { set: [] }).then(
    ({ warnings }) => warnings,
    (refusal) => refusal.findings,
  );
  return findings.map(({ severity, message }) => `${severity}: ${message}`);
}

describe("a chart that is newer than Keelson", () => {
  const quic = { global: { quic: { enabled: true } } };
  const topology = (consul, rest = {}) =>
    stringify({ name: "acme", ...single({ chartVersion: "9.1.0", ...consul }, rest) });

  it.each(["1.8.99", "9.1.0"])("gets one warning for all datacenters: %s", async (chartVersion) => {
    expect(await findingsOf(peering({ chartVersion }))).toMatchObject([
      { rule: "consul/newer-chart", severity: "warning", path: "consul.chartVersion" },
    ]);
  });

  it.each([
    ["9.1.0", quic, []],
    ["9.1.0", { nameOverride: "mesh" }, []],
    ["9.1.0", { global: { quic: { enabled: 1 } } }, ["error: global.quic.enabled must be true or false."]],
    ["9.1.0", { syncCatalog: { enabled: false } }, ["error: Chart 9.1.0 ignores syncCatalog."]],
    ["9.0.0", {}, ["warning: The file belongs to chart 9.0.0, not to 9.1.0, so it is not used."]],
    ["none", {}, ["error: The file is not the whole values.yaml of Consul's chart."]],
  ])("is checked against the values.yaml of %s: %j", async (version, values, findings) => {
    const files = {
      "keelson.yaml": topology({ chartValuesFile: "chart.yaml", values }),
      "chart.yaml": await defaultsOf(version),
    };
    expect(await findingsIn(files)).toEqual(findings);
  });

  it("finds that file beside the file that names it, and says when it is missing", async () => {
    const files = {
      "keelson.yaml": topology({ values: quic }, { extends: "shared/base.yaml" }),
      "shared/base.yaml": "consul: { chartValuesFile: chart.yaml }\n",
    };
    expect(await findingsIn(files)).toEqual(["error: There is no such file."]);
    expect(await findingsIn({ ...files, "shared/chart.yaml": await defaultsOf("9.1.0") })).toEqual([]);
  });

  it("is linted against its values.yaml where that is among the files", async () => {
    const files = { "a/release.yaml": helmRelease({ values: quic }, "9.1.0") };
    expect((await lint(files)).findings).toHaveLength(2);
    expect(await lint({ ...files, "chart.yaml": await defaultsOf("9.1.0") })).toMatchObject({
      findings: [],
      passedOver: ["chart.yaml"],
    });
  });

  it("gives a mirror its images", () => {
    const global = { image: "consul:9.0.7", imageK8S: "control-plane:9.1.0" };
    const defaults = { global, server: {}, client: {}, connectInject: {}, meshGateway: {}, tests: {} };
    expect(["9.1.0", "9.2.0"].map((version) => imagesOfDefaults(defaults, version)?.image)).toEqual([
      global.image,
      undefined,
    ]);
  });
});

it.each([
  ["1.8.16", "2.0.3", "1.9"],
  ["2.0.3", "2.2.0", "2.1"],
  ["1.9.11", "2.1.0", "2.0"],
  ["1.8.0", "1.9.11", undefined],
  ["1.9.0", "2.0.3", undefined],
  ["2.0.3", "2.1.0-rc1", undefined],
])("an upgrade from %s to %s skips %s", async (old, now, line) => {
  const warnings = await changeWarnings(peering({ chartVersion: old }), peering({ chartVersion: now }));
  expect(warnings.map(({ message }) => /skips (.*)\./.exec(message)?.[1])).toEqual(line ? [line] : []);
});
