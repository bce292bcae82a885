import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { toolkit } from "../../support/toolkit.ts";
import { filesIn, folderWith } from "../../support/folders.ts";
import { interview, unattended } from "../../support/interview.ts";
import { project } from "../../support/project.ts";

const set = ["name=acme", "boundary.host=b.example.com", "boundary.kms.address=https://vault.example.com:8200"];
const preset = "team/keelson-preset.yaml";

async function started(flags = {}) {
  const repo = project({ [preset]: "defaults: {}" }, toolkit);
  await unattended(repo.root, ["boundary"], { yes: true, preset: ["team"], set, ...flags });
  return repo;
}

describe("a built-in default", () => {
  it("is not written, so a preset's later default and lock arrive", async () => {
    const repo = await started();
    repo.write({ [preset]: "defaults: { nomad: { datacenters: [eu1] } }\nlocked: { boundary: { version: 0.21.1 } }" });

    expect(repo.read("keelson.yaml")).not.toMatch(/nomad|0\.21|route|count/);
    expect((await repo.generate()).exitCode).toBe(0);
    expect(repo.read("boundary/controller.nomad.hcl")).toMatch(/"eu1"[^]*boundary:0\.21\.1/);
  });

  it("is not written where only the model knows it, either", async () => {
    const { topology, text } = await interview(["consul", "terraform"]);

    expect([topology.terraform, topology.consul]).toEqual([{}, { datacenters: { dc1: {} } }]);
    expect(text).toContain("\nterraform: {}\n");
  });

  it("is written where the keys beside it need it", async () => {
    const flags = { set: ["terraform.backend.config.path=state"] };

    expect((await interview(["consul", "terraform"], {}, { flags })).topology.terraform.backend.type).toBe("local");
  });

  it("is written where it was chosen over a preset's, or given with --set", async () => {
    const cwd = folderWith({ [preset]: "defaults: { consul: { datadog: checks } }" });
    const flags = { preset: ["team"], set: ["consul.mode=single"] };
    const { topology } = await interview(["consul"], { Datadog: "none" }, { cwd, flags });

    expect(topology.consul).toMatchObject({ datadog: "none", mode: "single" });
  });

  it("never moves a version without a warning", async () => {
    const repo = await started();
    const { version } = parse(repo.read(".keelson/topology.yaml")).boundary;
    const asAnOlderKeelsonLeftIt = () => repo.edit(".keelson/topology.yaml", version, "0.20.0");
    asAnOlderKeelsonLeftIt();

    expect((await repo.generate()).findings).toContainEqual(
      expect.objectContaining({ rule: "project/version-moved", message: expect.stringContaining("from 0.20.0") }),
    );
    asAnOlderKeelsonLeftIt();
    expect((await repo.generate({ set: [`boundary.version=${version}`] })).rules).not.toContain(
      "project/version-moved",
    );
  });
});

describe("--drop-defaults", () => {
  const topology = `version: 1
name: acme
nomad:
  datacenters: ["*"]
consul:
  mode: single
  # The platform team agreed on this.
  namespace: consul
  datadog: none # no agent yet
  datacenters:
    dc1: { servers: 3 }
terraform:
  backend:
    type: local
`;

  it("removes the lines that nobody has explained, and changes no output", async () => {
    const repo = project({ "keelson.yaml": topology }, toolkit);
    await repo.generate();
    const { json } = await unattended(repo.root, [], { dropDefaults: true });

    expect(json.dropped.map(({ path }) => path)).toEqual([
      "nomad.datacenters",
      "consul.mode",
      "consul.datacenters.dc1.servers",
      "terraform.backend.type",
    ]);
    expect(repo.read("keelson.yaml")).toBe(
      topology
        .replace(/nomad:\n.*\n/, "")
        .replace("  mode: single\n", "")
        .replace(/\{ servers[^]*/, "{}\nterraform: {}\n"),
    );
    expect(json.files.filter(({ status }) => status !== "unchanged")).toEqual([]);
  });

  it("covers the common file, and leaves a line that undoes it", async () => {
    const repo = project({ "keelson.yaml": topology.replace(/datadog.*/, "datadog: checks") }, toolkit);
    await unattended(repo.root, [], { yes: true, env: "dev", set: ["consul.datadog=none"] });
    await unattended(repo.root, [], { env: "dev", dropDefaults: true });

    expect(repo.read("keelson.yaml")).not.toContain("mode");
    expect(repo.read("keelson.dev.yaml")).toContain("datadog: none");
  });
});

describe("a running project that moves to environments", () => {
  const parts = (cwd, folder) =>
    Object.entries(filesIn(`${cwd}/${folder}`)).filter(([path]) => path.startsWith("boundary/"));

  it("keeps every name with --keep-names, the root key's above all", async () => {
    const { root } = await started();
    const before = parts(root, ".");
    const { findings } = await unattended(root, [], { yes: true, env: "prod", keepNames: true });

    expect(JSON.stringify(before)).toContain("boundary-root");
    expect([parts(root, "environments/prod"), findings]).toEqual([before, []]);
  });

  it("is asked whether to, once", async () => {
    const { root: cwd } = await started();
    const first = await interview(["app"], {}, { cwd, flags: { env: "prod" } });
    const again = await interview(["app"], {}, { cwd, flags: { env: "prod" } });

    expect(parse(filesIn(cwd)["keelson.prod.yaml"])).toMatchObject({ environment: "prod", keepNames: true });
    expect([first, again].map(({ asked }) => asked.join().includes("keep its names"))).toEqual([true, false]);
  });
});
