import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { toolkit } from "../../support/toolkit.ts";
import { filesIn } from "../../support/folders.ts";
import { generated, project } from "../../support/project.ts";

const site = (name, size = 1) => `name: ${name}\nsize: ${size}\nmemory: 1\nzone: a\ntier: b\n`;
const move = (repo, from, to) => renameSync(join(repo.root, from), join(repo.root, to));

describe("a renamed file", () => {
  async function edited() {
    const repo = await generated({ "old/a.yaml": site("old"), "other/a.yaml": site("other") });
    repo.edit("old/a.yaml", "memory: 1", "memory: 9");
    return repo;
  }
  const renamed = { "new/a.yaml": site("new"), "other/a.yaml": site("other") };
  const carried = site("new").replace("memory: 1", "memory: 9");

  it("keeps its edits if its folder was moved first", async () => {
    const repo = await edited();
    move(repo, "old", "new");

    expect(await repo.render(renamed)).toMatchObject({ exitCode: 0, findings: [] });
    expect([repo.read("new/a.yaml"), repo.read(".keelson/base/new/a.yaml.base")]).toEqual([carried, site("new")]);
  });

  it("says how to carry its edits along, and that works", async () => {
    const repo = await edited();
    const { findings } = await repo.render(renamed);
    const [, from, to] = /`mv (\S+) (\S+)`/.exec(findings[0].fix);
    move(repo, from, to);

    expect(await repo.generate()).toMatchObject({ exitCode: 0, findings: [] });
    expect(repo.read("new/a.yaml")).toBe(carried);
  });

  it("keeps an edit inside a block that is named after it", async () => {
    const job = (name) => `service {\n  name     = "job-${name}"\n  interval = 1\n  port     = 1\n}\n`;
    const repo = await generated({ "job-eu.hcl": job("eu") });
    repo.edit("job-eu.hcl", "interval = 1", "interval = 9");
    move(repo, "job-eu.hcl", "job-us.hcl");

    expect((await repo.render({ "job-us.hcl": job("us") })).exitCode).toBe(0);
    expect(repo.read("job-us.hcl")).toBe(job("us").replace("interval = 1", "interval = 9"));
  });

  it("is given no successor that may be another's, and names a file that is left behind", async () => {
    const repo = await edited();
    repo.write({ "other/mine.yaml": "a: 1\n" });
    const { findings } = await repo.render({ "new/a.yaml": site("new"), "newer/a.yaml": site("newer") });

    expect(findings.map(({ file, fix }) => [file, fix.includes("`mv")]).toSorted()).toEqual([
      ["old/a.yaml", false],
      ["other/mine.yaml", false],
    ]);
  });

  it("does not lend its base to a file that its text was pasted into", async () => {
    const pasted = "a: 1\nb: 2\nc: 3\nd: 4\ne: 5\nf: 6\n";
    const repo = await generated({ "old.yaml": pasted, "kept.yaml": "k: 1\n" });
    repo.write({ "kept.yaml": `k: 1\n${pasted}` });
    repo.remove("old.yaml");
    await repo.render({ "kept.yaml": "k: 2\n" });

    expect(repo.read("kept.yaml")).toBe(`k: 2\n${pasted}`);
  });

  it("does not lend its base to a sibling that was edited", async () => {
    const repo = await generated({ "old/a.yaml": site("old", 5), "other/a.yaml": site("other") });
    repo.edit("other/a.yaml", "size: 1", "size: 5");
    repo.remove("old");
    await repo.render({ "other/a.yaml": site("other") });

    expect(repo.read("other/a.yaml")).toBe(site("other", 5));
  });
});

it("reports a change to a file that was deleted, and only then", async () => {
  const repo = await generated({ a: "1\n" });
  repo.remove("a");

  expect((await repo.generate()).rules).toEqual([]);
  expect((await repo.render({ a: "2\n" })).findings).toMatchObject([{ rule: "output/not-applied", file: "a" }]);
});

it("says what an adopted file lacks", async () => {
  const repo = project({
    "a.yaml": "m: 1\nl:\n  - name: b\n    v: 2\nsame: 1\n",
    "b.sh": "one\n",
    "c.yaml": "k:   1\n",
  });
  const wanted = { "a.yaml": "same: 1\nl:\n  - name: a\n  - name: b\n    v: 1\nt: {u: 1}\n", "b.sh": "one\ntwo\n" };
  const { findings } = await repo.render({ ...wanted, "c.yaml": "k: 1\n" }, { adopt: true });

  expect(findings.map(({ file, message }) => [file, message.split(": ")[1]])).toEqual([
    ["a.yaml", "l[0], l[1].v, t."],
    ["b.sh", '"two".'],
  ]);
});

it("says what one document of an adopted file lacks", async () => {
  const repo = project({ "a.yaml": "kind: A\nv: 1\n---\nkind: B\n" });
  const { findings } = await repo.render({ "a.yaml": "kind: A\nv: 1\n---\nkind: B\nv: 1\n" }, { adopt: true });

  expect(findings).toMatchObject([{ message: expect.stringContaining("document[1].v") }]);
});

describe("a config chart that loses its last generated entry", () => {
  const values = "consul/dc1/config/values.yaml";
  const topology = (upstreams, dc1 = {}) => ({
    "keelson.yaml": JSON.stringify({
      name: "acme",
      consul: { datacenters: { dc1 }, services: { api: { port: 80 }, client: { upstreams } } },
      terraform: {},
    }),
  });
  async function withChart() {
    const repo = project(topology([{ service: "api", localPort: 2000 }]), toolkit);
    await repo.generate();
    repo.write(topology([]));
    return repo;
  }
  const entry = "  - kind: ServiceDefaults\n    name: api\n    spec: { protocol: http }\n";

  it("goes if it holds nothing of the user's", async () => {
    const repo = await withChart();

    expect([(await repo.generate()).exitCode, repo.has("consul/dc1/config")]).toEqual([0, false]);
  });

  it.each([values, "consul/dc1/config/templates/own.yaml"])("stops the run if %s is the user's work", async (path) => {
    const repo = await withChart();
    repo.write({ [path]: repo.read(values) + entry });
    const before = filesIn(repo.root);

    expect(await repo.generate()).toMatchObject({ exitCode: 2, findings: [{ file: path }] });
    expect(filesIn(repo.root)).toEqual(before);
  });

  it("stays installed, with the user's entries, under keepConfigChart", async () => {
    const repo = await withChart();
    repo.write({ [values]: repo.read(values) + entry, ...topology([], { keepConfigChart: true }) });

    expect((await repo.generate()).exitCode).toBe(0);
    expect(parse(repo.read(values)).entries).toEqual(parse(entry));
    expect(repo.read("terraform/main.tf")).toContain("consul/dc1/config");
  });
});
