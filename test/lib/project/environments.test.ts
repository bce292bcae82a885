import { expect, it } from "vitest";
import { toolkit as builtIn } from "../../support/toolkit.ts";
import { prepareInit } from "../../../lib/commands/init.ts";
import { filesIn } from "../../support/folders.ts";
import { generated, project, toolkit } from "../../support/project.ts";

const [app, notes] = toolkit.generators;
const declare = ({ port }) => ({ claims: [{ resource: `port ${port}`, path: ["notes", "port"] }] });
const claiming = { ...toolkit, generators: [app, { ...notes, declare }] };

const settings = (environments) => ({ ".yo-rc.json": JSON.stringify({ "generator-keelson": { environments } }) });
const dev = { topology: "dev.yaml", out: "dev" };

function estate() {
  const files = {
    ...settings({ dev, prod: { topology: "prod.yaml", out: "prod" } }),
    "keelson.yaml": "name: acme\nci: { provider: github, install: k.tgz }\nnotes: { common: old }",
    "dev.yaml": "extends: keelson.yaml\nenvironment: dev\nnotes: { port: one }",
    "prod.yaml": "extends: keelson.yaml\nenvironment: prod\nnotes: { port: two }",
  };
  return project(files, claiming);
}

it("generates each environment into its folder, and one pipeline at the root", async () => {
  const repo = estate();
  await repo.generate();

  expect(["dev/port", "prod/port", "prod/common"].map(repo.read)).toEqual(["one", "two", "old"]);
  expect(Object.keys(filesIn(repo.root)).filter((path) => path.endsWith("keelson.yml"))).toEqual([
    ".github/workflows/keelson.yml",
  ]);
  expect(await repo.check({ strict: true })).toMatchObject({ exitCode: 0, findings: [] });
});

it("covers one with --env, and leaves the other stale", async () => {
  const repo = estate();
  await repo.generate();
  repo.edit("keelson.yaml", "old", "new");
  await repo.generate({ env: "dev" });

  expect((await repo.check({ env: "dev" })).exitCode).toBe(0);
  expect(await repo.check()).toMatchObject({
    exitCode: 1,
    statuses: { "dev/common": "unchanged", "prod/common": "stale" },
  });
});

it("refuses a clash with an environment that --env leaves out", async () => {
  const repo = estate();
  repo.edit("prod.yaml", "two", "one");

  expect(await repo.generate({ env: "dev" })).toMatchObject({
    exitCode: 2,
    findings: [{ rule: "project/environment-clash", file: "prod.yaml", line: 3 }],
  });
  expect(repo.has("dev")).toBe(false);
});

it("warns when two environments would put Consul on one cluster", async () => {
  const repo = project(filesIn(estate().root), builtIn);
  repo.write({ "keelson.yaml": "name: acme\nconsul: { datacenters: { dc1: {} } }" });
  for (const file of ["dev.yaml", "prod.yaml"]) repo.edit(file, /notes.*/, "");

  expect(await repo.generate()).toMatchObject({ exitCode: 0, findings: [{ path: "clusters.dc1.access.context" }] });
  const set = ["clusters.dc1.access.context=prod"];
  expect((await repo.generate({ env: "prod", set })).findings).toEqual([]);
});

it("refuses two pipelines that differ", async () => {
  const repo = estate();
  repo.edit("prod.yaml", "notes", "ci: { install: other.tgz }\nnotes");

  expect((await repo.generate()).findings).toMatchObject([{ file: "prod.yaml", path: "ci" }]);
});

it.each([".", "../elsewhere", "dev/inner"])("refuses the output folder %s", async (out) => {
  const repo = estate();
  repo.write(settings({ dev, prod: { topology: "prod.yaml", out } }));

  expect(await repo.generate()).toMatchObject({ exitCode: 2, rules: expect.arrayContaining(["project/yo-rc"]) });
});

it("suggests the nearest name for an unknown environment", async () => {
  expect((await estate().generate({ env: "prd" })).findings[0].fix).toContain('"prod"');
});

it("moves a plain project to environments with a warning, and without losing an edit", async () => {
  const repo = await generated({ plain: "1\n", edited: "1\n" });
  repo.write({ edited: "mine\n" });
  const request = { cwd: repo.root, names: [], flags: { yes: true, env: "dev" }, prompter: undefined };
  const { findings } = await (await prepareInit(toolkit, request))();

  expect(findings).toMatchObject([{ rule: "app/environment-changed" }, { rule: "output/orphaned", file: "edited" }]);
  expect(findings[1].fix).toContain("`diff .keelson/base/edited.base edited`");
  expect(repo.read(".keelson/base/edited.base")).toBe("1\n");
  expect(repo.has(".keelson/topology.yaml")).toBe(false);
  expect([repo.has("plain"), repo.read("edited"), repo.read("environments/dev/plain")]).toEqual([
    false,
    "mine\n",
    "1\n",
  ]);
});
