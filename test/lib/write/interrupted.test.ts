import { cpSync, existsSync, readdirSync, renameSync, symlinkSync, utimesSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { locateAndRender } from "../../../lib/project/locate-and-render.ts";
import { planAll } from "../../../lib/write/write.ts";
import { keelson } from "../../support/cli.ts";
import { filesIn, folderWith, packageRoot, writeFiles } from "../../support/folders.ts";
import { project } from "../../support/project.ts";
import { toolkit } from "../../support/toolkit.ts";

const withFault = (cwd, fault) =>
  keelson(cwd, ["generate"], {
    env: {
      KEELSON_FAULT: fault,
      NODE_OPTIONS: `--require ${JSON.stringify(join(packageRoot, "test/support/fault.cjs"))}`,
    },
  });

const recorded = folderWith();
let start, before, after, changes;

function copy() {
  const repo = project({}, toolkit);
  cpSync(start.root, repo.root, { recursive: true });
  return repo;
}

// The second run updates, merges, creates and removes a file.
beforeAll(async () => {
  const files = { "team/keelson-preset.yaml": "", "team/files/kept": "1\n2\n3\n", "team/files/old/file": "1\n" };
  start = project({ ...files, "keelson.yaml": "name: acme\nextends: team\nallow: [app/empty-topology]" }, toolkit);
  await start.generate();
  start.edit("kept", "1", "mine");
  start.write({ "team/files/kept": "1\n2\nnew\n", "team/files/new/file": "1\n" });
  start.remove("team/files/old");
  start.edit("keelson.yaml", "acme", "other");
  before = filesIn(start.root);
  const { root } = copy();
  await withFault(root, `record:${recorded}`);
  changes = readdirSync(recorded).length;
  after = filesIn(root);
});

const moments = (stride) => Array.from({ length: Math.ceil(changes / stride) }, (_, index) => index * stride + 1);

it("killed at any moment, it leaves each file old or new, and the next run completes it and gives its warnings", async () => {
  expect([changes > 15, after.kept]).toEqual([true, "mine\n2\nnew\n"]);
  for (const moment of moments(1)) {
    const repo = project({}, toolkit);
    renameSync(join(recorded, String(moment)), repo.root);
    const left = Object.entries(filesIn(repo.root)).filter(([path]) => !/pending|lock-/.test(path));

    expect(
      left.filter(([path, text]) => text !== before[path] && text !== after[path]),
      `at ${moment}`,
    ).toEqual([]);
    // Once the last thing set aside is gone, the killed run had only its printing left to do.
    const hadFinished = !repo.has(".keelson/pending") && repo.read("kept") === after.kept;
    expect(await repo.generate(), `at ${moment}`).toMatchObject({
      exitCode: 0,
      rules: hadFinished ? ["app/empty-topology"] : ["app/empty-topology", "app/environment-changed"],
    });
    expect(filesIn(repo.root), `at ${moment}`).toEqual(after);
  }
});

it("keeps an edit made between a killed run and the next", async () => {
  for (const moment of moments(7)) {
    const repo = copy();
    expect((await withFault(repo.root, `kill:${moment}`)).signal).toBe("SIGKILL");
    repo.edit("kept", "mine", "mine, later");
    await repo.generate();

    expect(repo.read("kept"), `at ${moment}`).toBe("mine, later\n2\nnew\n");
  }
});

it("out of disk, it exits 3 with the project as it was or ready to be completed", async () => {
  const statuses = new Set();
  for (const moment of moments(5)) {
    const repo = copy();
    const { status, stderr } = await withFault(repo.root, `full:${moment}`);
    statuses.add(`${status} ${stderr.includes("The disk is full")}`);
    const isUntouched = status === 3 && !repo.has(".keelson/pending/journal.json");

    expect(isUntouched ? filesIn(repo.root) : before, `at ${moment}`).toEqual(before);
    await repo.generate();
    expect(filesIn(repo.root), `at ${moment}`).toEqual(after);
  }
  expect([...statuses].filter((each) => each !== "0 false")).toEqual(["3 true"]);
});

it("run several times at once, it ends as one run would", async () => {
  const { root } = copy();
  const statuses = (await Promise.all([1, 2, 3].map(() => keelson(root, ["generate"])))).map((result) => result.status);

  expect(statuses).toContain(0);
  expect(statuses.filter((status) => status !== 0 && status !== 2)).toEqual([]);
  expect(filesIn(root)).toEqual(after);
});

it("refuses while a living process holds the lock", async () => {
  const repo = copy();
  const lock = `.keelson/lock-${process.ppid}@${hostname()}`;
  repo.write({ [lock]: "" });

  expect(await repo.generate()).toMatchObject({ exitCode: 2, rules: ["output/locked"] });
  expect(filesIn(repo.root)).toEqual({ ...before, [lock]: "" });
});

it("clears a lock so old that its process id has gone to another program", async () => {
  const repo = copy();
  const lock = `.keelson/lock-${process.ppid}@${hostname()}`;
  repo.write({ [lock]: "" });
  utimesSync(join(repo.root, lock), 0, Date.now() / 1000 - 3 * 24 * 3600);

  expect((await repo.generate()).exitCode).toBe(0);
  expect(filesIn(repo.root)).toEqual(after);
});

it("merges an edit that is made while it waits for the lock", async () => {
  const repo = copy();
  const outputs = (await locateAndRender(toolkit, repo.root, {})).outputs;
  const previews = await planAll(outputs, { cwd: repo.root, toolkit });
  repo.edit("kept", "mine", "mine, later");
  const [{ files }] = await planAll(outputs, { cwd: repo.root, toolkit, previews });

  expect(files.find(({ path }) => path === "kept").result).toBe("mine, later\n2\nnew\n");
});

it("follows no path in a journal out of the output folder", async () => {
  const parent = folderWith({ "keelson.yaml": "name: acme\nallow: [app/empty-topology]" });
  const journal = [[{ path: "../escaped", staged: 1, stamp: null }]];
  writeFiles(parent, { "out/.keelson/pending/1": "x", "out/.keelson/pending/journal.json": JSON.stringify(journal) });

  expect((await keelson(parent, ["generate", "--out", "out"])).status).toBe(0);
  expect([readdirSync(parent), existsSync(join(parent, "out/.keelson/pending"))]).toEqual([
    ["keelson.yaml", "out"],
    false,
  ]);
});

it("takes no file through a link in a journal's folder", async () => {
  const outside = folderWith({ file: "mine" });
  const repo = copy();
  repo.write({ ".keelson/pending/journal.json": JSON.stringify([[{ path: "file", staged: "tree", stamp: null }]]) });
  symlinkSync(outside, join(repo.root, ".keelson/pending/tree"));
  await repo.generate();

  expect([repo.has("file"), filesIn(outside)]).toEqual([false, { file: "mine" }]);
});

it("writes into a new folder that also gets the topology", async () => {
  const cwd = folderWith({ ".yo-rc.json": '{"generator-keelson": {"topology": "rke2/keelson.yaml"}}' });

  expect((await keelson(cwd, ["init", "--yes", "--starter", "rke2"])).status).toBe(0);
  expect((await keelson(cwd, ["check", "--strict"])).status).toBe(0);
});
