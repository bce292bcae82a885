import { expect, it } from "vitest";
import { filesIn } from "../../support/folders.ts";
import { generated } from "../../support/project.ts";

it("tells stale, edited and deleted files apart, and changes nothing", async () => {
  const repo = await generated({ stale: "1\n2\n", edited: "1\n2\n", deleted: "1\n", gone: "1\n" });
  repo.edit("edited", "2", "mine");
  repo.remove("deleted");
  repo.describe({ stale: "1\nnew\n", edited: "1\n2\n", deleted: "1\n", added: "1\n" });
  const before = filesIn(repo.root);
  const { exitCode, statuses, findings, text } = await repo.check();

  expect(exitCode).toBe(1);
  expect(statuses).toMatchObject({
    stale: "stale",
    added: "stale",
    gone: "stale",
    edited: "edited",
    deleted: "deleted",
  });
  expect(findings).toContainEqual(
    expect.objectContaining({ rule: "output/edited", severity: "warning", file: "edited", line: 2 }),
  );
  expect(text).toContain("-2\n+new");
  expect(filesIn(repo.root)).toEqual(before);
});

it("fails on an edit only with --strict", async () => {
  const repo = await generated({ a: "1\n" });
  repo.edit("a", "1", "2");

  expect([(await repo.check()).exitCode, (await repo.check({ strict: true })).exitCode]).toEqual([0, 1]);
});

it("ignores the JSON Schema", async () => {
  const repo = await generated({ a: "1\n" });
  repo.write({ ".keelson/schema.json": "{}" });

  expect((await repo.check({ strict: true })).findings).toEqual([]);
});

it("warns of a harmful change before and when it is generated, and not after", async () => {
  const repo = await generated({ a: "1\n" });
  repo.edit("keelson.yaml", "acme", "other");

  expect((await repo.check()).rules).toContain("app/environment-changed");
  expect(await repo.generate()).toMatchObject({ exitCode: 0, rules: ["app/environment-changed"] });
  expect((await repo.generate()).rules).toEqual([]);
});
