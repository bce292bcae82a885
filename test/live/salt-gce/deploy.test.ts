import { rmSync, statSync } from "node:fs";
import { expect, it } from "vitest";
import { describeWith } from "../../support/programs.ts";
import { callsDuring, machineNeeds, newMinion, outputFor, served, signingKeys, stateOf } from "./machines.ts";
import { throughJinja } from "./python.ts";

const apt = {
  install: /apt-get .* install .*salt-common=3006.30 salt-minion=3006.30/,
  source: "etc/apt/sources.list.d/salt.sources",
};
const dnf = { install: /dnf --assumeyes install salt-minion-3006.30/, source: "etc/yum.repos.d/salt.repo" };
const systems = [
  { name: "Debian", osRelease: "ID=debian\n", ...apt },
  { name: "Ubuntu", osRelease: "ID=ubuntu\nID_LIKE=debian\n", ...apt },
  { name: "Rocky Linux", osRelease: 'ID="rocky"\nID_LIKE="rhel centos fedora"\n', ...dnf },
];

let rendered;
/** The script as it reaches a minion. */
const script = () =>
  (rendered ??= outputFor().then((output) => throughJinja(output.text("salt-gce/cloud.deploy.d/install-minion.sh"))));

describeWith(machineNeeds, "the minions' deploy script", () => {
  it.each(systems)(
    "installs the master's release and the accepted key on $name, twice over",
    async ({ osRelease, install, source }) => {
      const minion = await newMinion(await script(), osRelease);

      const first = await callsDuring(minion, minion.deploy);
      const state = stateOf(minion);
      const second = await callsDuring(minion, minion.deploy);

      expect([first.status, second.status], first.output + second.output).toEqual([0, 0]);
      expect(first.calls).toMatch(install);
      expect(first.calls).toMatch(/systemctl enable salt-minion\nsystemctl restart salt-minion$/);
      expect(minion.has(/(?:Signed-By: |gpgkey=file:\/\/)(.*)/.exec(minion.read(source))[1])).toBe(true);
      expect(
        ["minion", "grains", "pki/minion/minion.pem", "pki/minion/minion.pub"].map((file) =>
          minion.read(`etc/salt/${file}`),
        ),
      ).toEqual(["id: web-1\nmaster: 10.10.0.2\n", "role: web\n", "private half", "public half"]);
      expect(statSync(minion.path("etc/salt/pki/minion/minion.pem")).mode & 0o777).toBe(0o400);
      expect(second.calls).not.toMatch(/apt-get|dnf|curl/);
      expect(stateOf(minion)).toEqual(state);
    },
  );

  it.each(systems)("adds no repository on $name when the fingerprint is wrong", async ({ osRelease, source }) => {
    const minion = await newMinion(await script(), osRelease, { [served.key]: (await signingKeys()).other.text });

    const { status, stderr, calls } = await callsDuring(minion, minion.deploy);

    expect([status, stderr]).toEqual([1, expect.stringContaining("does not have the fingerprint")]);
    expect(calls).not.toMatch(/apt-get|dnf|systemctl/);
    expect(minion.has(source)).toBe(false);
  });

  it("names a system that it does not know, and a file that salt-cloud did not send", async () => {
    const minion = await newMinion(await script(), 'ID="sles"\nID_LIKE="suse"\n');
    const unknown = await minion.deploy();
    rmSync(minion.path("tmp/.saltcloud-1/minion.pem"));
    const incomplete = await minion.deploy();

    expect([unknown.status, unknown.stderr]).toEqual([1, expect.stringContaining("this system is sles")]);
    expect([incomplete.status, incomplete.stderr]).toEqual([1, expect.stringContaining("no minion.pem")]);
    expect(minion.has("etc/salt")).toBe(false);
  });
});
