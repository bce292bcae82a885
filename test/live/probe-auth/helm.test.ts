import { beforeAll, describe, expect, it } from "vitest";
import { modelOf } from "../../generators/probe-auth/models.ts";
import { pairwise } from "../../support/cases.ts";
import { example } from "../../support/folders.ts";
import { describeWith, helm3, run, succeed } from "../../support/programs.ts";
import { render } from "../../support/render.ts";
import {
  chartOf,
  modes,
  objectsIn,
  ofKind,
  serverOf,
  template,
  tryTemplate,
  valuesFlag,
  withPassword,
} from "./chart.ts";

const helms = [
  ["Helm 3", helm3],
  ["Helm 4", "helm"],
];
let chart;

describeWith(["helm", helm3, "shellcheck", "shfmt"], "the chart under Helm", () => {
  beforeAll(async () => {
    chart = await chartOf({ image: "httpd:2.4.68" });
  });

  describe.each(helms)("%s", (_, helm) => {
    it.each(modes)("lints and renders in %s mode, the same each time", async (mode) => {
      const flags = valuesFlag(withPassword("correct horse", { probes: { mode } }));
      await succeed(helm, ["lint", "--strict", chart, ...flags]);
      const [first, second] = await Promise.all([1, 2].map(() => succeed(helm, ["template", "site", chart, ...flags])));
      expect(second).toBe(first);
      const pods = JSON.stringify(objectsIn(first).filter(({ kind }) => kind !== "Secret"));
      expect(pods).not.toContain("correct horse");
      expect(pods.includes(btoa("probe:correct horse"))).toBe(mode === "header");
    });

    it("renders the Basic header from enableProbes, probesTimeout, htpasswd and htpasswdCreds", async () => {
      const htpasswdCreds = { user: "probe", password: "123456" };
      const values = {
        enableProbes: true,
        probesTimeout: 4,
        htpasswd: true,
        htpasswdCreds,
        probes: { mode: "header" },
      };
      const { livenessProbe, readinessProbe } = serverOf(await template(chart, values, helm));
      const httpHeaders = [{ name: "Authorization", value: "Basic cHJvYmU6MTIzNDU2" }];
      for (const probe of [livenessProbe, readinessProbe])
        expect(probe).toMatchObject({ httpGet: { path: "/", port: "http", httpHeaders }, timeoutSeconds: 4 });
    });
  });

  it.each([
    ["no password", {}, /no default password.*existingSecret/],
    ["a numeric password", withPassword(1234567), /htpasswdCreds.password.*string/],
    ["a numeric password, under Helm 3", withPassword(1234567), /htpasswdCreds.password.*string/, helm3],
    ["a colon in the user", { htpasswdCreds: { user: "a:b", password: "x" } }, /must not contain a colon/],
    ["73 bytes in 37 characters", withPassword(`${"é".repeat(36)}x`), /over 72 bytes/],
    ["a newline in the password", withPassword("hunter2\n"), /line break/],
    ["header mode with a Secret", { existingSecret: "x", probes: { mode: "header" } }, /cannot use existingSecret/],
    ["a password and a Secret", withPassword("hunter2", { existingSecret: "x" }), /not both/],
    ["a misspelt value", withPassword("hunter2", { probeTimeout: 3 }), /probeTimeout/],
  ])("refuses %s", async (_, values, message, helm = "helm") => {
    const { status, stderr } = await tryTemplate(chart, valuesFlag(values), helm);
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(stderr).not.toMatch(/hunter2|1234567|é/);
  });

  it("takes a password of exactly 72 bytes, unchanged by --set-literal", async () => {
    const password = String.raw`a,b\c{d}=`.padEnd(72, "0");
    const { stdout } = await tryTemplate(chart, ["--set-literal", `htpasswdCreds.password=${password}`]);
    expect(atob(ofKind(objectsIn(stdout), "Secret").data.password)).toBe(password);
  });

  it("replaces the pods for a changed configuration, and not for a new password or chartHash", async () => {
    const podsWith = async (values) => ofKind(await template(chart, values), "Deployment").spec.template;
    const pods = await podsWith(withPassword("one"));
    expect(await podsWith(withPassword("two", { chartHash: "abc" }))).toEqual(pods);
    expect(await podsWith(withPassword("one", { apache: { realm: "Other" } }))).not.toEqual(pods);
  });

  it("sends the host and the protocol in an HTTP probe too", async () => {
    const probes = { mode: "path", host: "a.example.com", forwardedProto: "https" };
    expect(serverOf(await template(chart, withPassword("x", { probes }))).readinessProbe.httpGet.httpHeaders).toEqual([
      { name: "Host", value: "a.example.com" },
      { name: "X-Forwarded-Proto", value: "https" },
    ]);
  });

  it("leaves an external server alone", async () => {
    const objects = await template(await chartOf({ image: "nginx:1.29", server: "external" }), { existingSecret: "x" });
    const { initContainers, containers } = ofKind(objects, "Deployment").spec.template.spec;
    expect([initContainers, containers.length, containers[0].command]).toEqual([undefined, 1, undefined]);
    expect(Object.keys(ofKind(objects, "ConfigMap").data)).toEqual(["probe.sh"]);
  });

  it("needs a password exactly when the model says so", async () => {
    const on = [true, false];
    const rows = pairwise({ server: ["httpd", "external"], mode: modes, htpasswd: on, enableProbes: on, enabled: on });
    const untested = { server: "external", mode: "tcp", htpasswd: true, enableProbes: true, enabled: false };
    for (const { server, mode, enabled, ...values } of [...rows, untested]) {
      const site = { image: "example.com/site:1", server, probe: { mode }, values: { ...values, tests: { enabled } } };
      const [app] = modelOf({ site }).apps;
      const { status, stdout } = await tryTemplate(chart, valuesFlag(app.values));
      expect(status !== 0, JSON.stringify(site)).toBe(app.usesPassword);
      expect(stdout.includes("readinessProbe")).toBe(status === 0 && values.enableProbes);
    }
  });

  it("passes the validators that it declares, and shfmt", async () => {
    const output = await render(example("probe-auth"));
    const cwd = output.write();
    const runs = output.declared.validators.flatMap(({ tool, runs: all }) => all.map((args) => [tool, args]));
    for (const [tool, args] of [...runs, ["shfmt", ["--diff", "charts/site/files"]]])
      expect(await run(tool, args, { cwd })).toMatchObject({ status: 0 });
  });
});
