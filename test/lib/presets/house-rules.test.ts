import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { projectKeys } from "../../../generators/app/project-keys.ts";
import { toolkit as builtIn } from "../../support/toolkit.ts";
import { prepareInit } from "../../../lib/commands/init.ts";
import { createPreset } from "../../../lib/commands/preset.ts";
import { parsePath } from "../../../lib/formats/key-path.ts";
import { schemasAt } from "../../../lib/topology/schema-walk.ts";
import { topologySchema } from "../../../lib/topology/schema.ts";
import { example } from "../../support/folders.ts";
import { project, toolkit } from "../../support/project.ts";

const withPreset = (preset, own = "") =>
  project({ "keelson.yaml": `name: acme\nextends: ./team\nnotes: {}\n${own}`, "team/keelson-preset.yaml": preset });

describe("a policy", () => {
  const own = "clusters: { a: { nodes: 2 }, b: { provider: gke } }\nnomad: { datacenters: [eu1, us1] }";

  it.each([
    [
      "path: clusters.*.nodes, min: 3, reason: Zones fail",
      "clusters.a.nodes",
      "It must be at least 3, not 2. Zones fail.",
    ],
    ["path: clusters, max: 1", "clusters", "It must have at most 1 entry, not 2."],
    ["path: clusters.*.nodes, required: true", "clusters.b.nodes", "It must have a value."],
    ["path: clusters.*.provider, choices: [gke, eks]", "clusters.a.provider", "It must be one of gke, eks."],
    ["path: nomad.datacenters, pattern: ^eu", "nomad.datacenters", "It must have only entries that match ^eu."],
    ["path: nomad.datacenters.*, pattern: ^eu", "nomad.datacenters[1]", "It must match ^eu."],
    ["path: nomad.acl, choices: [true]", "nomad.acl", "It must be true."],
  ])("{ %s } refuses %s", async (policy, path, message) => {
    expect(await withPreset(`policies: [{ ${policy} }]`, own).generate()).toMatchObject({
      exitCode: 2,
      findings: [{ rule: "preset/policy", file: "keelson.yaml", path, message }],
    });
  });

  it("holds only in its environments, and cannot be allowed", async () => {
    const repo = withPreset("policies: [{ path: nomad.region, required: true, environments: prod }]");

    expect((await repo.generate({ set: ["environment=dev"] })).exitCode).toBe(0);
    expect((await repo.generate({ set: ["environment=prod", "allow=preset/policy"] })).rules).toContain(
      "preset/policy",
    );
    const environments = { prod: { topology: "keelson.yaml", out: "prod" } };
    repo.write({ ".yo-rc.json": JSON.stringify({ "generator-keelson": { environments } }) });
    expect((await repo.generate()).rules).toEqual(["preset/policy"]);
  });

  it.each([
    ["path: nomad.regoin, required: true", "topology/unknown-key"],
    ["path: nomad.region, min: 1", "topology/invalid"],
    ["path: nomad.region", "topology/invalid"],
  ])("{ %s } is refused in the preset", async (policy, rule) => {
    expect((await withPreset(`policies: [{ ${policy} }]`).generate()).findings).toMatchObject([
      { rule, file: "team/keelson-preset.yaml" },
    ]);
  });
});

describe("null", () => {
  const preset = 'defaults: { nomad: { region: eu }, clusters: { eu: { nodes: 3 }, "*": { nodes: 5 } } }';
  const resolved = async (own, flags) => {
    const repo = withPreset(preset, own);
    expect((await repo.generate(flags)).findings).toEqual([]);
    return parse(repo.read(".keelson/topology.yaml"));
  };

  it.each([
    ["clusters: { eu: null, us: {} }", {}, ["us"]],
    ["clusters:\n  eu: ~ # not here\n  us:", {}, ["us"]],
    ["clusters: { us: {} }", { set: ["clusters.eu=null"] }, ["us"]],
    ["clusters:\n  eu:\n  us:", {}, ["eu", "us"]],
    ["clusters: { us: null }", {}, ["eu", "us"]],
  ])("removes an inherited entry, and nothing else: %j %j", async (own, flags, names) => {
    expect(Object.keys((await resolved(own, flags)).clusters).toSorted()).toEqual(names);
  });

  it("removes a value, also one that * gives", async () => {
    const { nomad, clusters } = await resolved("nomad: { region: null }\nclusters: { us: { nodes: null } }");

    expect([nomad.region, clusters.us.nodes, clusters.eu.nodes]).toEqual([undefined, undefined, 3]);
  });

  it("is written by `init --set` where something is inherited, and else takes the project's own entry out", async () => {
    const repo = withPreset(preset, "clusters: { us: { nodes: 1 }, asia: {} }");
    const flags = { yes: true, set: ["clusters.eu=null", "clusters.us=null"] };
    await (
      await prepareInit(toolkit, { cwd: repo.root, names: [], flags, prompter: undefined })
    )();

    expect(parse(repo.read("keelson.yaml")).clusters).toEqual({ eu: null, asia: {} });
    expect((await repo.check()).findings).toEqual([]);
  });

  it("does not remove what is locked", async () => {
    const repo = withPreset("locked: { clusters: { eu: { nodes: 3 } } }", "clusters: { eu: null }");

    expect((await repo.generate()).rules).toEqual(["preset/locked"]);
  });
});

describe("a preset that is made from a project", () => {
  it("locks all of a map, and leaves out what is the project's own", async () => {
    const boundary = parse(example("boundary"));
    const first = project({ "keelson.yaml": JSON.stringify({ ...boundary, nomad: { namespace: "first" } }) }, builtIn);
    const second = project({ "keelson.yaml": "name: second\nextends: team\nboundary: {}" }, builtIn);
    const { leftOut } = await createPreset(builtIn, first.root, join(second.root, "team"), { lock: ["boundary.kms"] });
    const set = ["boundary.host=second.example.com"];

    expect(leftOut).toEqual(expect.arrayContaining(["nomad.namespace", "boundary.host"]));
    expect((await second.generate()).findings).toMatchObject([{ rule: "topology/missing", path: "boundary.host" }]);
    expect((await second.generate({ set })).exitCode).toBe(0);
    expect(parse(second.read(".keelson/topology.yaml")).nomad.namespace).toBe("default");
    expect(
      (await second.generate({ set: [...set, "boundary.kms.serverName=vault.example.com"] })).findings,
    ).toMatchObject([{ rule: "preset/locked", message: expect.stringContaining("All of boundary.kms") }]);
  });

  it("keeps its parent's declarations, and of the project's own keys those that are asked for", async () => {
    const parent = "vars: { team: {} }\nprotected: [README.md]\npolicies: [{ path: nomad.acl, choices: [false] }]";
    const repo = withPreset(parent, "vars: { team: a }\nnomad: { namespace: shared }");
    await createPreset(toolkit, repo.root, "made", { keep: ["nomad.namespace"] });
    const made = parse(repo.read("made/keelson-preset.yaml"));

    expect(made).toMatchObject(parse(parent));
    expect(made.defaults).toEqual({ notes: {}, nomad: { namespace: "shared" } });
  });

  it.each(projectKeys)("knows %s as a key of the schema", (path) => {
    expect(schemasAt(topologySchema(builtIn.generators), parsePath(path))).not.toEqual([]);
  });
});
