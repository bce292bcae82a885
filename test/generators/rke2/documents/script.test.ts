import { describe, expect, it } from "vitest";
import { lint, render } from "../../../support/render.ts";
import { authFile, blank, flags, found } from "../linted.ts";
import { cluster, writer } from "../topologies.ts";

describe("an install script", () => {
  const seed = `cat >${authFile} <<EOF\n${blank}EOF\n`;
  const piped = "curl -sfL https://get.rke2.io | sudo INSTALL_RKE2_TYPE=server sh -";
  const config = "/etc/rancher/rke2/config.yaml";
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
    [
      "warning rke2/piped-installer:3",
      `# TODO: add pipefail\n${piped}`,
      `# ${piped}\necho "${piped}"\necho ${piped.replace("|", "\\|")}`,
    ],
    ["warning rke2/piped-installer:2", `apt-get update && ${piped}`, `set -euo pipefail\napt-get update && ${piped}`],
    ["warning rke2/piped-installer:2", `${piped}\nset -o pipefail`, `get() { ${piped}; }\nset -o pipefail\nget`],
    [
      "warning rke2/piped-installer:4",
      `set -o pipefail\nset +o pipefail\n${piped}`,
      "{ curl -o i https://get.rke2.io; sh i; } | tee log",
    ],
    [
      "warning rke2/piped-installer:4",
      `set -o pipefail\nssh -i key a <<EOF\n${piped}\nEOF`,
      `sudo bash -o pipefail -c '${piped}'`,
    ],
    [
      "error rke2/join-port:3",
      `ssh a "sudo tee ${config}" <<EOF\nserver: https://a:6443\nEOF`,
      `ssh a "sudo tee ${config}" <<EOF\nserver: https://a:9345\nEOF`,
    ],
    [
      "error rke2/unknown-key:4",
      `cat <<EOF | ssh a sudo tee ${config}\ncni: canal\ntls-sans: [a]\nEOF`,
      `cat <<EOF | ssh a sudo tee ${config}.txt\ncni: canal\ntls-sans: [a]\nEOF`,
    ],
    ["error rke2/world-writable-auth-file:2", `install -m666 a ${authFile}`, `install -m 0600 a ${authFile}`],
  ])("gives %s", async (finding, failing, passing) => {
    expect(await found(script(failing))).toEqual([finding]);
    expect(await found(script(passing))).toEqual([]);
  });

  it("is read past a template's tags", async () => {
    const text = `{% if a %}\nv={{ v | default("a") }}\n{% endif %}\ncat >${config} <<EOF\nserver: https://{{ h }}:6443\ntoken: {{ t }}\nEOF\n`;

    expect(await found({ "install.sh.j2": text })).toEqual(["error rke2/join-port:5"]);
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

it("reads the config that a function prints, whatever its first key looks like", async () => {
  const config = 'node.name: a\ntls-san: [a]\nwrite-kubeconfig-mode: "0600"\ncni: cilum\n';
  const script = `#!/bin/sh\n# For /etc/rancher/rke2\nconfig() {\n  cat <<EOF\n${config}EOF\n}\n`;

  expect(await found({ "install.sh": script })).toContain("error rke2/bad-value:8");
});
