import { mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { filesIn, folderWith } from "../../support/folders.ts";
import { generated, project } from "../../support/project.ts";

const text = "one\ntwo\nthree\nfour\nfive\n";

describe("the first run", () => {
  it("records a baseline, and marks scripts executable", async () => {
    const repo = await generated({ "a/run.sh": "#!/bin/sh\n" });

    expect(repo.read(".keelson/base/a/run.sh.base")).toBe("#!/bin/sh\n");
    expect(JSON.parse(repo.read(".keelson/state.json"))).toEqual({ format: 1 });
    expect(statSync(join(repo.root, "a/run.sh")).mode & 0o100).toBeTruthy();
  });

  it("adopts an equal file, and refuses all others at once without writing", async () => {
    const repo = project({ same: text, b: "mine\n", c: "mine\n" });
    const { exitCode, findings } = await repo.render({ same: text, b: text, c: text, d: text });

    expect([exitCode, findings.map((each) => each.file)]).toEqual([2, ["b", "c"]]);
    expect(readdirSync(repo.root)).toEqual(["b", "c", "keelson.yaml", "same"]);
    expect((await repo.generate({ force: true })).statuses).toMatchObject({
      same: "adopted",
      b: "restored",
      d: "created",
    });
  });

  it("spares the repository's own README, then and later", async () => {
    const repo = await generated({ a: text }, { "README.md": "# Ours\n" });
    await repo.generate({ force: true });

    expect(repo.read("README.md")).toBe("# Ours\n");
    expect(repo.read("KEELSON.md")).toContain("# acme");
  });

  it("adds its lines to an existing .prettierignore, which then counts as unedited", async () => {
    const repo = await generated({ a: text }, { ".prettierignore": "dist" });

    expect(repo.read(".prettierignore")).toMatch(/^dist\n.*\n\/\.keelson\/\n$/);
    expect((await repo.check({ strict: true })).exitCode).toBe(0);
  });
});

describe("a later run", () => {
  it("touches nothing when nothing changed", async () => {
    const repo = await generated({ "a/b": text });
    const times = () =>
      [".", ...readdirSync(repo.root, { recursive: true })].map(
        (path) => statSync(join(repo.root, path), { bigint: true }).ctimeNs,
      );
    const before = times();
    await repo.generate();

    expect(times()).toEqual(before);
  });

  it("leaves a deleted file deleted until it is restored", async () => {
    const repo = await generated({ a: text, b: text });
    repo.remove("a");
    repo.edit("b", "one", "mine");

    expect((await repo.render({ a: "new\n", b: text })).statuses.a).toBe("deleted");
    expect((await repo.generate({ restore: ["a"] })).statuses).toMatchObject({ a: "restored", b: "edited" });
    expect(repo.read("a")).toBe("new\n");
    expect((await repo.generate({ restore: ["nothing"] })).exitCode).toBe(2);
  });

  it("removes a file that is no longer generated only if it is unedited, even under --force", async () => {
    const repo = await generated({ "x/plain": text, "y/edited": text, kept: text });
    repo.edit("y/edited", "one", "mine");

    expect((await repo.render({ kept: text }, { force: true })).rules).toEqual(["output/orphaned"]);
    expect([repo.has("x"), repo.has("y/edited")]).toEqual([false, true]);
    expect((await repo.check()).rules).toEqual(["output/orphaned"]);
    repo.remove("y");
    expect((await repo.check({ strict: true })).exitCode).toBe(0);
  });

  it("does not count CRLF as an edit, and keeps it", async () => {
    const repo = await generated({ a: text });
    repo.write(
      Object.fromEntries(
        Object.entries(filesIn(repo.root)).map(([path, content]) => [path, content.replaceAll("\n", "\r\n")]),
      ),
    );

    expect((await repo.check({ strict: true })).findings).toEqual([]);
    expect((await repo.render({ a: "new\n" })).statuses.a).toBe("updated");
    expect(repo.read("a")).toBe("new\r\n");
  });

  it("exits on a dry run as the real one would, and writes nothing", async () => {
    const repo = await generated({ a: text });
    repo.edit("a", "two", "mine");
    repo.describe({ a: text.replace("two", "theirs") });
    const before = filesIn(repo.root);
    const { exitCode, text: diff } = await repo.generate({ dryRun: true });

    expect([exitCode, filesIn(repo.root)]).toEqual([1, before]);
    expect(diff).toContain("+theirs");
  });

  it("refuses to merge into a file that is no longer UTF-8", async () => {
    const repo = await generated({ a: text });
    repo.write({ a: { content: Buffer.from(`caf\xE9\n${text}`, "latin1") } });

    expect((await repo.render({ a: `${text}six\n` })).rules).toEqual(["output/in-the-way"]);
  });
});

describe("a lost or damaged .keelson/", () => {
  it.each([
    ["lost", (repo) => repo.remove(".keelson")],
    [
      "emptied",
      (repo) => repo.write({ ".keelson/base/a.base": "", ".keelson/state.json": "", ".keelson/topology.yaml": "[" }),
    ],
  ])("loses no edit when %s", async (_, damage) => {
    const repo = await generated({ a: text, b: text });
    repo.edit("a", "one", "mine");
    damage(repo);

    expect((await repo.generate()).rules).toEqual(["output/in-the-way"]);
    expect((await repo.generate({ adopt: true })).exitCode).toBe(0);
    expect((await repo.render({ a: text.replace("five", "5"), b: text })).statuses.a).toBe("merged");
    expect(repo.read("a")).toBe("mine\ntwo\nthree\nfour\n5\n");
  });

  it("knows its own edited README again, and writes no second one", async () => {
    const repo = await generated({ a: text });
    repo.edit("README.md", "# acme", "# Ours");
    repo.remove(".keelson");

    expect((await repo.generate({ adopt: true })).statuses["README.md"]).toBe("adopted");
    expect(repo.has("KEELSON.md")).toBe(false);
  });

  it("settles a conflict that git left in a file and its base, and keeps an edit beside it", async () => {
    const repo = await generated({ a: text });
    const conflicted = text.replace("five", "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other");
    repo.write({ ".keelson/base/a.base": conflicted, a: conflicted.replace("one", "mine") });

    expect((await repo.render({ a: text.replace("five", "both") })).exitCode).toBe(0);
    expect(repo.read("a")).toBe("mine\ntwo\nthree\nfour\nboth\n");
  });

  it("is refused in a newer format", async () => {
    const repo = await generated({ a: text });
    repo.write({ ".keelson/state.json": '{ "format": 2 }' });

    expect((await repo.generate({ force: true })).rules).toEqual(["topology/newer-format"]);
    expect((await repo.check()).exitCode).toBe(2);
  });
});

describe("symbolic links", () => {
  it.each(["a", "a/b", ".keelson", ".keelson/base", ".keelson/pending"])(
    "at %s lead no write outside",
    async (link) => {
      const [repo, outside] = [project(), folderWith({ keep: text })];
      mkdirSync(join(repo.root, link, ".."), { recursive: true });
      symlinkSync(outside, join(repo.root, link));
      await repo.render({ "a/b": text }, { force: true });

      expect(filesIn(outside)).toEqual({ keep: text });
    },
  );

  it("are named in the refusal", async () => {
    const repo = project();
    symlinkSync(folderWith(), join(repo.root, "a"));

    expect((await repo.render({ "a/b": text })).findings).toMatchObject([{ rule: "output/outside", file: "a" }]);
  });
});
