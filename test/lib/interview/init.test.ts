import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { toolkit } from "../../support/toolkit.ts";
import { example, filesIn, fixture, folderWith } from "../../support/folders.ts";
import { interview, unattended } from "../../support/interview.ts";

const parts = toolkit.generators.filter((generator) => generator.key).map((generator) => generator.name);

describe("the interview", () => {
  it("starts with the parts, rejects a bad answer on the spot, and ends with a summary and the way to repeat it", async () => {
    const { asked, said, rejected, topology, outcome } = await interview([], {
      "Which parts": ["consul"],
      "platform called": { tries: ["Not a name", "acme"] },
    });

    expect([asked[0], asked.at(-1)]).toEqual(["Which parts do you want?", "Write these files?"]);
    expect(rejected).toEqual([expect.stringContaining("lower-case")]);
    expect(said.at(-1)).toContain("name: acme");
    expect(Object.keys(topology)).toEqual(expect.not.arrayContaining(["terraform", "boundary"]));
    expect(outcome.summary).toContain("keelson init --yes --from keelson.yaml");
  });

  it("asks again for just the value that a rule refuses", async () => {
    const flags = { set: ["rke2.main.servers=192.0.2.1", "rke2.main.agents=192.0.2.1"] };
    const { topology, asked } = await interview(
      ["rke2"],
      { "What now?": "correct", "rke2.main.agents": "192.0.2.2" },
      { flags },
    );

    expect(topology.rke2.main).toMatchObject({ servers: ["192.0.2.1"], agents: ["192.0.2.2"] });
    expect(new Set(asked).size).toBe(asked.length);
  });

  it("shows a harmful change in the summary, before anything is written", async () => {
    const { cwd } = await interview(["consul"]);
    const { said } = await interview(["consul"], { "datacenter called": "other" }, { cwd });

    expect(said.at(-1)).toContain("consul/identity-changed");
  });

  it("writes nothing when the summary is declined", async () => {
    const cwd = folderWith();

    await expect(interview(["consul"], { "Write these": "no" }, { cwd })).rejects.toMatchObject({ exitCode: 130 });
    expect(readdirSync(cwd)).toEqual([]);
  });

  it("offers the current answers, so that accepting them all changes no output and keeps the comments", async () => {
    const cwd = folderWith();
    await unattended(cwd, [], { yes: true, starter: "platform" });
    const { outcome, text } = await interview([], {}, { cwd });

    expect(outcome.json.files.filter((file) => file.status !== "unchanged")).toEqual([]);
    expect(text.match(/#.*/g)).toEqual(example("platform").match(/#.*/g));
  });

  it("skips what a preset locks or has answered, and what --set supplies", async () => {
    const preset = "defaults: { name: ours }\nlocked: { consul: { mode: single } }\nanswered: [name]";
    const { asked: all } = await interview(["consul"]);
    const cwd = folderWith({ "team/keelson-preset.yaml": preset });
    const { asked, topology } = await interview(
      ["consul"],
      {},
      { cwd, flags: { preset: ["team"], set: ["consul.datacenters.dc1={}"] } },
    );

    expect(all.length - asked.length).toBeGreaterThanOrEqual(2);
    expect([topology.name, topology.consul.mode, topology.extends]).toEqual([undefined, undefined, ["team"]]);
  });

  it("offers to copy the repository's prettier options, and applies them", async () => {
    const cwd = folderWith({ ".prettierrc": "singleQuote: true\ntabWidth: 4\nsemi: false\n" });
    const { topology } = await interview(["consul"], { prettier: true }, { cwd });

    expect(topology.prettier).toEqual({ singleQuote: true, tabWidth: 4 });
    expect(Object.entries(filesIn(cwd)).find(([path]) => /^consul\/[\w-]+\/values.yaml$/.test(path))[1]).toMatch(
      /^ {4}name: consul$/m,
    );
  });
});

describe("without a terminal", () => {
  it("names the missing answers and their flags, and writes nothing", async () => {
    const cwd = folderWith();
    const { exitCode, findings } = await unattended(cwd, ["boundary"], {});

    expect([exitCode, readdirSync(cwd)]).toEqual([2, []]);
    expect(findings.map((each) => each.fix)).toEqual(
      expect.arrayContaining(["Pass --set boundary.host=VALUE.", expect.stringMatching(/--set name=VALUE, or --yes/)]),
    );
    expect((await unattended(cwd, [], { yes: true })).findings[0].fix).toContain("--starter");
  });

  it("copies --from as written, keeps other generators' keys, and can be repeated", async () => {
    const cwd = folderWith({ "in.yaml": fixture("smallest"), ".yo-rc.json": '{ "generator-other": { "a": 1 } }' });
    await unattended(cwd, [], { yes: true, from: "in.yaml" });
    const files = filesIn(cwd);

    expect(files["keelson.yaml"]).toBe(fixture("smallest"));
    expect(JSON.parse(files[".yo-rc.json"])).toEqual({
      "generator-other": { a: 1 },
      "generator-keelson": { topology: "keelson.yaml", out: "." },
    });
    expect((await unattended(cwd, [], { yes: true, from: "in.yaml" })).exitCode).toBe(0);
    expect(filesIn(cwd)).toEqual(files);
  });

  it("does not replace a topology without --force", async () => {
    const cwd = folderWith({ "keelson.yaml": fixture("smallest") });

    expect((await unattended(cwd, [], { yes: true, starter: "consul" })).findings).toMatchObject([
      { rule: "output/in-the-way", file: "keelson.yaml" },
    ]);
  });

  it("traces a problem to the --from file, and keeps its relative `extends` working", async () => {
    const cwd = folderWith({ "a/in.yaml": "extends: base.yaml\n\nname: Bad", "a/base.yaml": fixture("smallest") });

    expect((await unattended(cwd, [], { yes: true, from: "a/in.yaml" })).findings).toMatchObject([
      { file: "a/in.yaml", line: 3 },
    ]);
    await unattended(cwd, [], { yes: true, from: "a/in.yaml", set: ["name=good"] });
    expect(parse(filesIn(cwd)["keelson.yaml"])).toEqual({ extends: ["./a/base.yaml"], name: "good" });
  });

  it.each([...parts, "platform"])("starts from the starter %s with no warning", async (starter) => {
    expect(await unattended(folderWith(), [], { yes: true, starter })).toMatchObject({ exitCode: 0, findings: [] });
  });
});
