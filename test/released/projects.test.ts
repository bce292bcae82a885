import { expect, it } from "vitest";
import { parse } from "yaml";
import { toolkit } from "../support/toolkit.ts";
import { sideOf } from "../../lib/merge/markers.ts";
import { filesIn } from "../support/folders.ts";
import { project } from "../support/project.ts";
import conflicted from "./conflicted.json" with { type: "json" };
import edited from "./edited.json" with { type: "json" };
import environments from "./environments.json" with { type: "json" };
import plain from "./plain.json" with { type: "json" };
import preset from "./preset.json" with { type: "json" };

// Each fixture is a whole project as the first release left it, as path to text. They are never regenerated.

const values = "consul/dc1/values.yaml";

async function regenerated(files, exitCode = 0) {
  const repo = project(files, toolkit);
  const outcome = await repo.generate();
  expect(outcome.exitCode, JSON.stringify(outcome.findings)).toBe(exitCode);
  const own = Object.entries(files).filter(([path]) => /^(keelson\..*yaml|\.yo-rc\.json|team\/.*)$/.test(path));
  expect(filesIn(repo.root)).toMatchObject(Object.fromEntries(own));
  expect((await repo.check()).exitCode).toBe(exitCode);
  return repo;
}

it("a plain project becomes what a new one would be", async () => {
  const fresh = project({ "keelson.yaml": plain["keelson.yaml"], ".yo-rc.json": plain[".yo-rc.json"] }, toolkit);
  await fresh.generate();

  expect(filesIn((await regenerated(plain)).root)).toEqual(filesIn(fresh.root));
});

it("hand edits stay, and so does a deletion", async () => {
  const repo = await regenerated(edited);

  expect(parse(repo.read(values)).server.resources.limits.memory).toBe("2Gi");
  expect(repo.read(values)).toContain("# Ours.\ntelemetryCollector:\n  enabled: false\n");
  expect(repo.read("README.md")).toContain("## On call\n\nSee the rota.\n");
  expect([repo.read("consul/acl.sh").includes("export TEAM=mesh"), repo.has("consul/smoke-test.sh")]).toEqual([
    true,
    false,
  ]);
});

it("an open conflict stays open, with both its sides", async () => {
  const text = (await regenerated(conflicted, 1)).read(values);

  expect(["yours", "generated"].map((side) => parse(sideOf(text, side)).server.replicas)).toEqual([7, 5]);
});

it("each environment keeps its own edits", async () => {
  const repo = await regenerated(environments);
  const limitIn = (name) => parse(repo.read(`environments/${name}/${values}`)).server.resources.limits.memory;

  expect([limitIn("dev"), limitIn("prod")]).toEqual(["600Mi", "4Gi"]);
});

it("a preset's copy of a template still renders", async () => {
  expect((await regenerated(preset)).read("README.md")).toContain("Owned by the mesh team.");
});
