import fc from "fast-check";
import { parse } from "yaml";
import { toolkit } from "../../support/toolkit.ts";
import { prepareImport } from "../../../lib/commands/import.ts";
import { failure } from "../../../lib/commands/result.ts";
import { overlay } from "../../../lib/render/commented.ts";
import { initReport } from "../../../lib/report/init.ts";
import { filesIn, folderWith } from "../../support/folders.ts";
import { valuesFrom } from "./chart-refusals.ts";

export async function imported(originals, { set = [], consulChart = undefined, project = {} } = {}) {
  const [from, cwd] = [folderWith(originals), folderWith(project)];
  const flags = { set: ["name=acme", ...set] };
  const outcome = await prepareImport(toolkit, {
    cwd,
    paths: [from],
    options: { consulChart },
    flags,
    prompter: undefined,
  })
    .then((complete) => complete())
    .then(initReport, failure);
  const files = filesIn(cwd);
  const yaml = (path) => parse(files[path] ?? "", { version: "1.1" });
  const [differences, findings] = [outcome.json?.differences, outcome.findings];
  return {
    files,
    yaml,
    differences,
    changed: differences?.map(({ key }) => key),
    errors: findings.filter(({ severity }) => severity === "error").map(({ message, fix }) => `${message} ${fix}`),
    said: JSON.stringify(outcome),
    section: yaml("keelson.yaml")?.consul,
  };
}

const tls = { "global.tls.enabled": true };
const gateway = { ...tls, "meshGateway.enabled": true };
const amounts = { cpu: "250m", memory: "1Gi" };

/** Each row is one choice that a team makes. Every combination is one that the chart renders. */
const choices = [
  [{ "global.name": "consul" }, { "global.name": "mesh" }, { fullnameOverride: "core" }, { nameOverride: "hc" }],
  [{ "global.datacenter": "east" }, { "global.datacenter": "1_west" }, { "global.datacenter": "dc1" }],
  [{ "global.domain": "mesh.internal" }],
  [{ "global.acls.manageSystemACLs": true }, { "global.acls.manageSystemACLs": false }],
  [
    { "global.gossipEncryption.autoGenerate": true },
    { "global.gossipEncryption": { secretName: "gossip", secretKey: "k" } },
  ],
  [{ "server.replicas": 1 }, { "server.replicas": 3 }, { "server.replicas": 5, "server.bootstrapExpect": 5 }],
  [
    { "server.storage": "20Gi", "server.storageClass": "fast" },
    { "server.storage": "1Ti" },
    { "server.affinity": null },
  ],
  [
    { "server.resources": { requests: amounts, limits: amounts } },
    { "server.resources.limits.cpu": 2 },
    { "server.resources": null },
  ],
  [{ "server.extraConfig": '{"log_level": "debug"}\n' }, { "server.annotations": 'team: "{{ .Release.Name }}"\n' }],
  [{ "client.enabled": true }],
  [{ "dns.enabled": true }, { "dns.enabled": false }, { "dns.clusterIP": "10.96.0.53" }, { "dns.enabled": "-" }],
  [{ "ui.enabled": false }, { "ui.service.type": "LoadBalancer" }, { ui: {} }],
  [
    { "syncCatalog.enabled": true },
    { syncCatalog: { enabled: true, toK8S: false } },
    { syncCatalog: { enabled: true, toConsul: false } },
  ],
  [
    { "connectInject.transparentProxy.defaultEnabled": false },
    { "connectInject.replicas": 2 },
    { "connectInject.replicas": 1 },
    { "connectInject.disruptionBudget.maxUnavailable": 1 },
  ],
  [
    tls,
    { "connectInject.enabled": false },
    { "global.enabled": false, "server.enabled": true, "connectInject.enabled": false },
    { ...gateway, "global.peering.enabled": true },
    {
      ...gateway,
      "global.federation": { enabled: true, createFederationSecret: true },
      "global.acls": { manageSystemACLs: true, createReplicationToken: true },
    },
    {
      ...gateway,
      "global.federation.enabled": true,
      "meshGateway.wanAddress": { source: "Static", static: "mesh.example.com" },
    },
    { ...gateway, "global.peering.enabled": true, "meshGateway.service": { type: "NodePort", nodePort: 30_100 } },
    { ...gateway, "meshGateway.replicas": 3, "meshGateway.wanAddress.source": "NodeIP" },
  ],
];

export const ownValues = fc
  .tuple(...choices.map((row) => fc.constantFrom({}, ...row)))
  .map((picked) => picked.map(valuesFrom).reduce(overlay, { global: { logLevel: "info" } }));

export const valuesPathIn = (files) => Object.keys(files).find((path) => /^consul\/[^/]+\/values\.yaml$/.test(path));
