import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { generators } from "../../support/toolkit.ts";
import { findRules } from "../../../lib/rules/matching.ts";
import { allRules } from "../../../lib/rules/catalogue.ts";
import { mended } from "../../support/mended.ts";
import { lint } from "../../support/render.ts";
import { valuesFrom } from "./chart-refusals.ts";
import { installers, terraformRelease } from "./installers.ts";

const head = "global:\n  name: consul\n";

describe("lint --fix", () => {
  it.each([
    ["a misspelt key", "server:\n  replcas: 3 # quorum\n", "server:\n  replicas: 3 # quorum\n"],
    ["a key that lacks a level", "tls:\n  enabled: true\n", "  tls:\n    enabled: true\n"],
    ["a section too deep", "  server:\n    replicas: 3\n", "server:\n  replicas: 3\n"],
    ["a dotted key", "server.replicas: 3\n", "server:\n  replicas: 3\n"],
    ["a renamed key", "  bootstrapACLs: true\n", "  acls:\n    manageSystemACLs: true\n"],
    ["a needless key", "controller:\n  enabled: true\n", ""],
    ["false as text", '  logJSON: "false"\n', "  logJSON: false\n"],
    ["typographic quotes", "  datacenter: “north”\n", '  datacenter: "north"\n'],
  ])("mends %s", async (_, before, after) => {
    expect(await mended({ "values.yaml": head + before })).toEqual({ "values.yaml": head + after });
  });

  it.each([
    ["a name that many sections have", "connectInject:\n  apiGateway:\n    image: envoy\n"],
    ["an anchor", "datacenter: &name north\n"],
    ["a setting that moved to a resource", "meshGateway:\n  globalMode: local\n"],
    ["a key whose place is taken", "  tls:\n    verify: true\ntls:\n  enabled: true\n"],
  ])("leaves %s", async (_, text) => {
    expect(await mended({ "values.yaml": head + text })).toEqual({ "values.yaml": head + text });
  });

  it.each([
    ["server:\n  storageclass: gp3\n", "Setting server.storageClass makes the next upgrade of a running Consul fail"],
    ["  server:\n    storage: 20Gi\n", "Setting server.storage makes the next upgrade of a running Consul fail"],
    ["fullNameOverride: core\n", "Setting fullnameOverride replaces the servers of a running Consul with empty ones"],
    ["server:\n  replcas: 3\n", undefined],
  ])("says what mending %j does to a running Consul", async (text, caution) => {
    const { findings } = await lint({ "values.yaml": head + text });
    const { message } = findings.find(({ rule }) => rule === "consul/unknown-key");
    expect(/Setting .*(fail|ones)/.exec(message)?.[0]).toBe(caution);
  });

  it("mends values wherever they stand", async () => {
    const [before, after] = [{ server: { storge: "1Gi" } }, { server: { storage: "1Gi" } }].map((values) =>
      Object.values(installers({ global: { name: "consul" }, ...values })),
    );
    expect(await Promise.all(before.map(mended))).toEqual(after);
    const set = (name) => ({ "main.tf": terraformRelease(`set = [{ name = "${name}", value = true }]`) });
    expect(await mended(set("tls.enabled"))).toEqual(set("global.tls.enabled"));
  });
});

describe("values", () => {
  const judge = async (settings, consulChart) => {
    const { findings } = await lint(
      { "values.yaml": stringify(valuesFrom({ "global.name": "consul", ...settings })) },
      { consulChart },
    );
    return findings
      .filter(({ rule }) => rule !== "consul/login-tokens")
      .map(({ severity, rule }) => `${severity} ${rule.slice(7)}`);
  };
  const controlPlane = (tag) => ({
    "global.imageK8S": `mirror.example.com:5000/hashicorp/consul-k8s-control-plane:${tag}`,
  });
  const exposed = { "server.exposeGossipAndRPCPorts": true, "client.enabled": true };
  const nodePort = { type: "NodePort", nodePort: 30443 };

  it.each([
    [controlPlane("1.9.5"), "1.9.5", []],
    [controlPlane("1.9.5"), undefined, []],
    [controlPlane("1.9.5"), "1.9.11", ["warning old-image"]],
    [controlPlane("0.45.0"), undefined, ["warning old-image"]],
    [controlPlane("0.45.0"), "2.0.3", ["error old-image"]],
    [{ "global.image": "hashicorp/consul-enterprise:1.22.9-ent" }, "1.9.11", []],
    [{ "server.image": "hashicorp/consul:1.21.5@sha256:ab" }, "1.9.11", ["warning old-image"]],
    [{ "global.image": "example.com/our-build:1.0.0" }, "2.0.3", []],
    [
      { "controller.enabled": true, "global.imageEnvoy": "e", "server.bootstrapExpect": 3 },
      "0.43.0",
      ["warning older-chart"],
    ],
    [{ "global.newKey": 1 }, "9.0.0", ["warning newer-chart", "warning unknown-key"]],
    [{ ...exposed, "server.ports.serflan.port": 9301 }, undefined, ["error port-clash"]],
    [{ ...exposed, "server.nodeSelector": "pool: consul" }, undefined, ["warning port-clash"]],
    [{ meshGateway: { enabled: true, hostPort: 8502 }, "client.enabled": true }, undefined, ["error port-clash"]],
    [
      {
        meshGateway: { enabled: true, service: nodePort },
        "global.acls.manageSystemACLs": true,
        "ui.service": { ...nodePort, nodePort: { http: 30443 } },
      },
      undefined,
      ["error port-clash"],
    ],
    [{ "ui.service.type": "LoadBalancer" }, undefined, ["warning public-ui"]],
    [{ "ui.service": { type: "LoadBalancer", annotations: "lb/internal: 'true'" } }, undefined, []],
    [
      { "server.affinity": 'a:\n  - app: {{ template "consul.name" . }}\n  key: b\n' },
      undefined,
      ["error pasted-text"],
    ],
    [{ "server.tolerations": "key: a\n" }, undefined, ["error pasted-text"]],
    [{ "server.annotations": "a: “b”\n" }, undefined, ["error pasted-text"]],
    [{ "server.annotations": 'a: the team’s “own” servers\n{{- include "more" . }}\n' }, undefined, []],
  ])("%j for chart %s give %j", async (settings, version, verdicts) => {
    expect(await judge(settings, version)).toEqual(verdicts);
  });
});

it.each([
  [
    "YAML parse error on consul/templates/client-daemonset.yaml: error converting YAML to JSON: yaml: line 9",
    "pasted-text",
  ],
  ["0/5 nodes are available: 5 node(s) didn't have free ports for the requested pod ports.", "port-clash"],
  [
    "==> Error parsing /consul/config/server.json: 1 error occurred: * invalid config key limits.request_limits",
    "old-image",
  ],
  [
    "execution error at (consul/templates/server-statefulset.yaml:3:9): global.bootstrapACLs was removed, use",
    "retired-key",
  ],
  ["execution error at (consul/templates/a.yaml:1:2): Ingress gateway names must be unique", "chart-refuses"],
])("explain knows %s", (text, id) => {
  expect(findRules(text, allRules(generators)).rules[0].id).toBe(`consul/${id}`);
});
