import { describe, expect, it } from "vitest";
import { lint, render } from "../../support/render.ts";
import { cluster, writer } from "./topologies.ts";

const found = async (files) =>
  (await lint(files)).findings.map(({ severity, rule, line }) => `${severity} ${rule}:${line}`);

const authFile = "/etc/rancher/auth-conf.yaml";
const blank = "apiVersion: apiserver.config.k8s.io/v1\nkind: AuthenticationConfiguration\njwt: []\n";
const flags = (...more) =>
  ["kube-apiserver-arg:", ...[`authentication-config=${authFile}`, ...more].map((flag) => `  - ${flag}`), ""].join(
    "\n",
  );

describe("config.yaml", () => {
  it.each([
    ["error rke2/unknown-key:2", "cni: canal\ntls-sans: [a]\nnode-name: a", "cni: canal\ntls-san+: [a]\nnode-name: a"],
    ["error rke2/unknown-key:1", "cluster-init: true\ncni: canal\nnode-name: a", "cluster-init: true\nnode-name: a"],
    ["error rke2/join-port:2", "# rke2\nserver: https://a:6443\ntoken: t", "server: https://a:9345\ntoken: t"],
    ["error rke2/join-port:1", "server: http://a:9345\ntoken: t", "# k3s\nserver: https://a:6443\ntoken: t"],
    ["warning rke2/join-port:1", "server: https://a:6443\ntoken: t", "server: https://a:6443\ntoken: t\ndocker: true"],
    ["error rke2/tls-san:4", "cni: canal\ntls-san:\n- a\n- https://b", "cni: canal\ntls-san: [a, 'fd00::1']"],
    [
      "error rke2/reserved-label:2",
      "cni: none\nnode-label: node-role.kubernetes.io/worker=true",
      "cni: none\nnode-label: a.io/b=c",
    ],
    [
      "error rke2/bad-value:2",
      "profile: cis\nprotect-kernel-defaults: false",
      "profile: cis\nprotect-kernel-defaults: true",
    ],
    ["warning rke2/bad-value:1", "profile: cis-1.23\nnode-name: a", "profile: cis\nnode-name: a"],
    ["warning rke2/anonymous-access:2", flags(), flags("anonymous-auth=false")],
    [
      "error rke2/conflicting-auth-flags:4",
      flags("anonymous-auth=false", "oidc-client-id=a"),
      "cni: none\nkube-apiserver-arg: oidc-client-id=a",
    ],
  ])("gives %s", async (finding, failing, passing) => {
    expect(await found({ "config.yaml": failing })).toEqual([finding]);
    expect(await found({ "config.yaml": passing })).toEqual([]);
  });

  it("may not hold a server's key where its name says agent", async () => {
    const text = "server: https://a:9345\ntls-san: [a]\n";

    expect(await found({ "agents/etc/rancher/rke2/config.yaml": text })).toEqual(["error rke2/wrong-role:2"]);
    expect(await found({ "server.yaml": text, "config.yaml": text })).toEqual([]);
  });

  it("is judged together with its authentication file", async () => {
    const closed = `${blank}anonymous:\n  enabled: false\n`;

    expect(await found({ "config.yaml": flags(), "auth-conf.yaml": blank })).toEqual(["error rke2/anonymous-access:2"]);
    expect(await found({ "config.yaml": flags(), "auth-conf.yaml": closed })).toEqual([]);
    expect(await found({ "config.yaml": flags("anonymous-auth=false"), "auth-conf.yaml": closed })).toEqual([
      "error rke2/conflicting-auth-flags:3",
    ]);
  });

  it("may leave the anonymous flag to a drop-in", async () => {
    const dropIn = "kube-apiserver-arg+: [anonymous-auth=false]\n";

    expect(await found({ "rke2/config.yaml": flags(), "rke2/config.yaml.d/50.yaml": dropIn })).toEqual([]);
  });

  it("is found inside cloud-init", async () => {
    const text =
      "write_files:\n  - path: /etc/rancher/rke2/config.yaml\n    content: |\n      server: https://a:6443\n";

    expect(await found({ "user-data.yaml": text })).toEqual(["error rke2/join-port:4"]);
  });

  it("has cloud-init's mode for the authentication file checked", async () => {
    const written = (mode) => ({
      "user-data.yaml": `write_files:\n  - path: ${authFile}\n    permissions: "${mode}"\n`,
    });

    expect(await found(written("0666"))).toEqual(["error rke2/world-writable-auth-file:3"]);
    expect(await found(written("0660"))).toEqual([]);
  });

  it("is not confused with other programs' files", async () => {
    const { checked } = await lint({
      "k3s.yaml": "server: https://a:6443\ntoken: t\nflannel-backend: none\n",
      "app.yaml": "profile: dev\ndata-dir: /data\nport: 80\n",
      "rke2/notes.md": `chmod 666 ${authFile}\n`,
    });

    expect(checked).toEqual([]);
  });
});

describe("an install script", () => {
  const seed = `cat >${authFile} <<EOF\n${blank}EOF\n`;
  const script = (body) => ({ "install.sh": `#!/bin/sh\n${body}\n`, "config.yaml": flags("anonymous-auth=false") });

  it.each([
    [
      "error rke2/world-writable-auth-file:2",
      `chmod 666 ${authFile}`,
      `chmod 660 ${authFile} # not chmod 666 ${authFile}`,
    ],
    [
      "error rke2/world-writable-auth-file:3",
      `f=${authFile}\nsudo chmod a+w "$f"`,
      `f=${authFile}\nchmod g+w,o+r "$f"`,
    ],
    ["error rke2/world-writable-auth-file:2", `ssh a 'chmod 0666 ${authFile}'`, `chmod 666 ${authFile}.example`],
    ["error rke2/wiped-auth-file:2", seed, `if [ ! -s ${authFile} ]; then\n${seed}fi`],
    [
      "error rke2/wiped-auth-file:2",
      `echo 'jwt: []' | tee ${authFile}`,
      `[ -s ${authFile} ] ||\n  echo 'jwt: []' | tee ${authFile}`,
    ],
    [
      "warning rke2/empty-auth-file:3",
      `if [ ! -f ${authFile} ]; then\n${seed}fi`,
      `[ -s ${authFile} ] && exit\n${seed}`,
    ],
    ["error rke2/wiped-auth-file:3", `true && {\n${seed}}`, `test -s ${authFile} || {\n${seed}}`],
    ["error rke2/wiped-auth-file:3", `seed() {\n${seed}}\nseed`, `seed() {\n${seed}}\n[ -s ${authFile} ] || seed`],
    [
      "error rke2/join-port:3",
      '{\n  echo "server: https://a:6443"\n} >/etc/rancher/rke2/config.yaml',
      'cp /etc/rancher/rke2/rke2.yaml .\necho "server: https://a:6443"',
    ],
    ["warning rke2/empty-auth-file:2", `touch ${authFile}`, `touch ${authFile}\ncp issuers.yaml ${authFile}`],
    [
      "warning rke2/piped-installer:2",
      "curl -sfL https://get.rke2.io | sh -",
      "set -o pipefail\ncurl -sfL https://get.rke2.io | sh -",
    ],
    [
      "error rke2/join-port:2",
      'echo "server: https://$HOST:6443" >>/etc/rancher/rke2/config.yaml',
      'echo "server: https://$HOST:6443" >>/etc/rancher/rke2/rke2.yaml',
    ],
    [
      "error rke2/wrong-role:5",
      'D=/etc/rancher/rke2\ncat >"$D/config.yaml" <<EOF\n$EXTRA\ncni: canal\nEOF\nsystemctl start rke2-agent',
      'D=/etc/rancher/rke2\ncat >"$D/config.yaml" <<EOF\n$EXTRA\ncni: canal\nEOF\nsystemctl start rke2-server',
    ],
  ])("gives %s", async (finding, failing, passing) => {
    expect(await found(script(failing))).toEqual([finding]);
    expect(await found(script(passing))).toEqual([]);
  });

  it("is told when nothing passes its file to the API server", async () => {
    expect(await found({ "install.sh": `test -s ${authFile} || ${seed}` })).toEqual([
      "warning rke2/unused-auth-file:1",
    ]);
  });

  let generated;
  it.each([
    ["rke2/world-writable-auth-file", "chmod 0660", "chmod 0666"],
    ["rke2/world-writable-auth-file", "z $auth_file 0660", "z $auth_file 0666"],
    ["rke2/anonymous-access", "  - anonymous-auth=false\n", ""],
    ["rke2/wiped-auth-file", "\trun chown 0:", '\tcp "$auth_seed" "$auth_file"\n\trun chown 0:'],
    ["rke2/join-port", 'join_url="https://10.0.1.11:9345"', 'join_url="https://10.0.1.11:6443"'],
    ["rke2/unknown-key", "cni: canal", "cnis: canal"],
  ])("that Keelson generated gives %s once a hand edit undoes the fix", async (rule, from, to) => {
    generated ??= (await render(cluster({ auth: { writer } }))).text("rke2/main/install-server.sh");

    expect((await lint({ "install-server.sh": generated.replace(from, to) })).findings).toMatchObject([
      { rule, severity: "error" },
    ]);
  });
});
