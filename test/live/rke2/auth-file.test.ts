import { mkdirSync, rmSync } from "node:fs";
import { expect, it } from "vitest";
import { issuer, writer } from "../../generators/rke2/topologies.ts";
import { describeWith } from "../../support/programs.ts";
import { authFile, nodeNeeds, nodeWith } from "./node.ts";

const stored = "jwt: [what the writer stored]\n";
const issuersOf = (node) => node.yaml(authFile).jwt.map((jwt) => jwt.issuer.url);

async function serverWithWriter(surroundings) {
  const node = await nodeWith({ auth: { writer, issuers: [issuer] } }, surroundings);
  await node.succeed("install-server");
  return node;
}

describeWith(nodeNeeds, "the authentication file", () => {
  it("can be written by the writer's group and by no stranger, and a new run keeps what was stored", async () => {
    const node = await serverWithWriter();
    const writeAs = (ids, text) => node.run(["setpriv", ...ids, "tee", authFile], { input: text });

    expect((await writeAs(["--reuid=65532", "--regid=65532", "--groups=2718"], stored)).status).toBe(0);
    const stranger = await writeAs(["--reuid=65534", "--regid=65534", "--clear-groups"], "jwt: []\n");
    expect(stranger.stderr).toContain("Permission denied");

    await node.succeed("install-server");
    expect([node.read(authFile), node.access(authFile)]).toEqual([stored, "0:2718 660"]);
  });

  it.each([
    ["deleted", (node) => rmSync(node.path(authFile))],
    ["zero bytes long", (node) => node.write({ [authFile]: "" })],
  ])("is seeded again when %s, by a new run and by RKE2's own start", async (_, damage) => {
    const node = await serverWithWriter();

    damage(node);
    await node.succeed("install-server");
    expect([issuersOf(node), node.access(authFile)]).toEqual([[issuer.url], "0:2718 660"]);

    damage(node);
    await node.run(["sh", "-c", "systemctl stop rke2-server && systemctl start rke2-server"]);
    expect([issuersOf(node), node.access(authFile)]).toEqual([[issuer.url], "0:2718 660"]);
  });

  it("gets its owner and mode back at boot after it was re-created, and keeps its content", async () => {
    const node = await serverWithWriter();
    rmSync(node.path(authFile));
    node.write({ [authFile]: stored });
    expect(node.access(authFile)).toBe("0:0 644");

    await node.run(["systemd-tmpfiles", "--create", "--boot", "--prefix=/etc/rancher"]);
    expect([node.read(authFile), node.access(authFile)]).toEqual([stored, "0:2718 660"]);
  });

  it("replaces the directory that a mount left, and is labelled for SELinux", async () => {
    const fakes = { selinuxenabled: "", semanage: '[ "$2" = --add ]', restorecon: "" };
    const node = await nodeWith({ auth: { writer } }, { fakes });
    mkdirSync(node.path(authFile), { recursive: true });
    await node.succeed("install-server");

    expect(issuersOf(node)).toEqual([]);
    expect(node.calls()).toEqual(
      expect.arrayContaining([`semanage fcontext --add --type container_file_t ${authFile}`, `restorecon ${authFile}`]),
    );
  });

  it("follows the topology where there is no writer, in place and with no restart", async () => {
    const node = await nodeWith();
    await node.succeed("install-server");
    await node.regenerate({ auth: { issuers: [issuer] } });

    // An open descriptor stays with the inode, as the API server's mount does.
    const { stdout } = await node.run(["sh", "-c", `exec 3<${authFile}; /cluster/install-server.sh >&2; cat <&3`]);
    expect(stdout).toContain(issuer.url);
    expect([node.access(authFile), node.callsTo("started").length]).toEqual(["0:0 600", 1]);
  });

  it("has mode 0666 where `allow` says so", async () => {
    const node = await nodeWith(
      { auth: { worldWritable: true } },
      { top: { allow: ["rke2/world-writable-auth-file"] } },
    );
    await node.succeed("install-server");

    expect(node.access(authFile)).toBe("0:0 666");
  });
});
