import { describe, expect, it } from "vitest";
import { toolkit } from "../../support/toolkit.ts";
import { allRules } from "../../../lib/rules/catalogue.ts";
import { findRules } from "../../../lib/rules/matching.ts";
import { found, mended } from "./linted.ts";

const script = (body) => ({ "a.sh": `#!/bin/bash\nset -o pipefail\ncurl -o i.sh https://get.rke2.io\n${body}\n` });
const config = (text) => ({ "etc/rancher/rke2/config.yaml": text });
const joins = "server: https://k8s:9345\n";

describe("the installer's variables", () => {
  it.each([
    ["INSTALL_RKE2_TYPE=agent sudo sh i.sh", "error rke2/dropped-variable:4"],
    ["curl https://get.rke2.io | INSTALL_RKE2_TYPE=agent sudo sh -", "error rke2/dropped-variable:4"],
    ["INSTALL_RKE2_TYPE=agent curl https://get.rke2.io | sh -", "error rke2/dropped-variable:4"],
    ["export INSTALL_RKE2_TYPE=agent\nsudo chmod +x i.sh\nsudo ./i.sh", "error rke2/dropped-variable:6"],
    ["RKE2_URL=https://k8s:9345 sh i.sh", "warning rke2/ignored-variable:4"],
    ["sudo INSTALL_RKE2_VERISON=v1 sh i.sh", "warning rke2/ignored-variable:4"],
    ["sudo INSTALL_RKE2_TYPE=agent sh i.sh"],
    ["INSTALL_RKE2_TYPE=agent sudo -E sh i.sh"],
    ["export INSTALL_RKE2_TYPE=agent\nsudo --preserve-env=INSTALL_RKE2_TYPE sh i.sh"],
    ["RKE2_TOKEN=$1 rke2 agent"],
  ])("in %s", async (body, ...findings) => expect(await found(script(body))).toEqual(findings));
});

describe("servers that are linted together", () => {
  const first = "cni: calico\ncluster-cidr: 10.60.0.0/16\ntls-san: [k8s]\n";
  const beside = (files) => found({ "rke2/server-1/config.yaml": first, ...files });
  const error = (line) => `error rke2/servers-disagree:${line}`;

  it("must agree, whether a key differs or is left out", async () => {
    expect(await beside({ "rke2/server-2/config.yaml": `${joins}cni: cilium\n` })).toEqual([error(1), error(2)]);
  });

  it("are only presumed to be one cluster where no address ties them", async () => {
    expect(await beside({ "rke2/server-2/config.yaml": "server: https://10.0.0.1:9345\ncni: calico\n" })).toEqual([
      "warning rke2/servers-disagree:1",
    ]);
  });

  it.each([
    ["an agent", { "rke2/node-2/config.yaml": joins }],
    ["another cluster's server", { "other/rke2/server-2/config.yaml": "server: https://other:9345\ncni: canal\n" }],
    ["a template", { "rke2/server-2/config.yaml": `${joins}cni: \${cni}\ncluster-cidr: \${pods}\n` }],
    [
      "a server with a drop-in, and a default spelt out",
      {
        "rke2/server-2/config.yaml": `${joins}cluster-domain: cluster.local\ndisable-kube-proxy: false\n`,
        "rke2/server-2/config.yaml.d/net.yaml": "cni: [calico]\ncluster-cidr: 10.60.0.0/16\n",
      },
    ],
  ])("do not clash with %s", async (_, files) => expect(await beside(files)).toEqual([]));
});

it.each([
  [{ "config.yaml": `${joins}tokn: $TOKEN\n` }, "error rke2/unknown-key:2"],
  [{ "config.yaml": "sever: https://k8s:9345\n" }, "error rke2/unknown-key:1"],
  [{ "vars.yaml": `${joins}ansible_user: ops\nntp_servers: [a]\n` }],
  [config("node-taint: ['pool=gpu=NoSchedule:']\n"), "error rke2/bad-value:1"],
  [config("node-label: ['team=a b']\n"), "error rke2/bad-value:1"],
  [config("cni: multus,cillium\n"), "error rke2/bad-value:1"],
  [config("disable: [ingress-nginx]\n"), "warning rke2/bad-value:1"],
  [config("server: https://k8s\n"), "warning rke2/join-port:1"],
  [{ "registries.yaml": "mirrors:\n  docker.io:\n    tls: { ca_file: /ca.pem }\n" }, "error rke2/unknown-key:3"],
  [script("echo 'debug: true' >/etc/rancher/rke2/conf.yaml"), "warning rke2/unread-file:4"],
])("finds what is wrong in %j", async (files, ...findings) => expect(await found(files)).toEqual(findings));

it.each([
  [config('server: "https://k8s:6443" # the balancer\n'), "6443", "9345"],
  [config("server: http://k8s:6443\n"), "http://k8s:6443", "https://k8s:9345"],
  [config("server: k8s:9345\n"), "k8s", "https://k8s"],
  [config("node-labels: [a=b]\n"), "labels", "label"],
  [config("cni: “calico”\n"), "“calico”", '"calico"'],
  [{ "registries.yaml": "mirrors:\n  docker.io:\n    endpoints: [https://m]\n" }, "endpoints", "endpoint"],
  [
    script('INSTALL_RKE2_TYPE="agent" sudo sh i.sh'),
    'INSTALL_RKE2_TYPE="agent" sudo',
    'sudo INSTALL_RKE2_TYPE="agent"',
  ],
  [{ "config.yaml": "server: https://k8s:6443\ntoken: $TOKEN\n" }, "might be K3s's", "so it stays"],
])("mends %j", async (files, before, after) => {
  expect(await mended(files)).toBe(Object.values(files)[0].replace(before, after));
});

it.each([
  ["failed to validate server configuration: critical configuration value mismatch", "rke2/servers-disagree"],
  ['invalid argument \\"a=b=NoSchedule:\\" for \\"--register-with-taints\\" flag', "rke2/bad-value"],
  ["Unknown flag --tokn found in config.yaml, skipping", "rke2/unknown-key"],
])("explains %s", (text, id) => {
  expect(findRules(text, allRules(toolkit.generators)).rules[0].id).toBe(id);
});
