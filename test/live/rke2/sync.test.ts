import { expect, it } from "vitest";
import { shellWord } from "../../../lib/render/quote/shell.ts";
import { describeWith } from "../../support/programs.ts";
import { authFile, nodeNeeds, nodeWith, realProgram } from "./node.ts";

const header = "apiVersion: apiserver.config.k8s.io/v1\nkind: AuthenticationConfiguration\n";
const withIssuer = (url) =>
  `${header}jwt:\n  - issuer: { url: "${url}", audiences: [a] }\n    claimMappings: { username: { claim: sub, prefix: "a:" } }\n`;

const secrets = {
  "0-empty": "",
  "1-unknown-field": `${header}jwts: []\n`,
  "2-plain-http": withIssuer("http://127.0.0.1:8443"),
  "3-anonymous-block": `${header}anonymous: { enabled: false }\n`,
  "4-valid": withIssuer("https://127.0.0.1:8443"),
};

/** Runs the pod's two commands as a kubelet would, and offers each Secret in turn. Prints the host's file after each. */
function podScript({ initContainers: [init], containers: [sync] }) {
  const env = sync.env.map(({ name, value }) => `${name}=${value}`);
  const mounts = sync.volumeMounts.map(({ mountPath }) => mountPath);
  return `
    ip link set lo up
    mkdir -p ${mounts.slice(0, -1).join(" ")} /host /seen
    touch ${mounts.at(-1)} && mount --bind ${authFile} ${mounts.at(-1)}
    ln -sf ${shellWord(realProgram("kube-apiserver"))} /usr/local/bin/kube-apiserver
    ${shellWord(init.command)}
    setpriv --bounding-set=-all env -i ${shellWord([...env, ...sync.command])} >/log 2>&1 &
    offered=0
    for secret in /offers/*; do
      cp "$secret" /secret/next && mv /secret/next /secret/auth-conf.yaml
      offered=$((offered + 1))
      timeout 100 sh -c "until [ \\$(grep -cE '^(Copied|Refused)' /log) -ge $offered ]; do sleep 0.1; done"
      cp ${authFile} "/seen/\${secret##*/}"
      ${shellWord(sync.readinessProbe.exec.command)} && echo ready || echo unready
    done
    kill $! && wait $!
    rm -r /tools /usr/local/bin/kube-apiserver`;
}

describeWith([...nodeNeeds, "busybox", "kube-apiserver", "ip"], "the sync DaemonSet's script", () => {
  it("copies only what a real API server accepts, in place, and a new install keeps that", async () => {
    const files = Object.fromEntries(Object.entries(secrets).map(([name, text]) => [`offers/${name}`, text]));
    const node = await nodeWith({ auth: { sync: {} } }, { files });
    await node.succeed("install-server");
    const seed = node.read(authFile);

    const [, daemonSet] = node.output.manifests("rke2/main/auth-sync.yaml");
    const { status, output } = await node.run(["bash", "-ec", podScript(daemonSet.spec.template.spec)]);
    expect([status, output], node.read("/log")).toEqual([0, `${"unready\n".repeat(4)}ready\n`]);
    expect(Object.keys(secrets).map((name) => node.read(`/seen/${name}`))).toEqual([
      seed,
      seed,
      seed,
      seed,
      secrets["4-valid"],
    ]);
    expect(node.read("/log")).toMatch(/empty config data[^]*unknown field[^]*https[^]*anonymous[^]*Copied/);

    await node.succeed("install-server");
    expect([node.read(authFile), node.access(authFile)]).toEqual([secrets["4-valid"], "0:0 600"]);
  });
});
