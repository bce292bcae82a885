import { describe, expect, it } from "vitest";
import { lint } from "../../../lib/commands/lint.ts";
import { parseHcl } from "../../../lib/lint/hcl-tree.ts";
import { lineOf } from "../../../lib/lint/linter.ts";
import { folderWith } from "../../support/folders.ts";

const rule = { id: "test/bad", severity: "error", reason: "R.", symptom: "S.", cause: "C.", fix: "F." };
const generator = {
  rules: [rule],
  lint: async () => ({
    lint: (run) => {
      for (const file of run.files.filter(({ text }) => text.includes("BAD"))) {
        run.claim(file, "test");
        run.report(rule, file, lineOf(file.text, "BAD"), "Bad.");
      }
    },
  }),
};
const linted = (files, request = {}) => lint([generator], folderWith(files), { paths: ["."], options: {}, ...request });
const places = ({ findings }) => findings.map(({ file, line }) => `${file}:${line}`);

it("honours .gitignore files, unless a file is named", async () => {
  const files = {
    ".gitignore": "build/\n*.log\n",
    "a/.gitignore": "!keep.log\n",
    "build/x": "BAD",
    "a/x.log": "BAD",
    "a/keep.log": "BAD",
    ".keelson/base/x": "BAD",
  };

  expect(places(await linted(files))).toEqual(["a/keep.log:1"]);
  expect(places(await linted(files, { paths: ["build", "a/x.log"] }))).toEqual(["a/x.log:1", "build/x:1"]);
});

it("silences one rule at one place", async () => {
  const files = {
    same: "BAD # keelson-ignore test/bad",
    above: "# keelson-ignore test/bad: known\n# more\nBAD",
    far: "# keelson-ignore test/bad\nx\nBAD",
    other: "BAD # keelson-ignore test/bad-too",
  };

  expect(places(await linted(files))).toEqual(["far:3", "other:1"]);
});

it("reports a file that should parse and does not", async () => {
  const outcome = await linted({ "a.yaml": "a: 1\na: 2\n", "b.tf": "a = 1\nb = = 2\n", "c.toml": "a = 1\n[b\n" });

  expect([outcome.exitCode, ...places(outcome)]).toEqual([1, "a.yaml:2", "b.tf:2", "c.toml:2"]);
});

it("does not take YAML for a template because a block of text holds one", async () => {
  expect(places(await linted({ "values.yaml": "a: |\n  app: {{ .Name }}\nb:\n\tc: 1\n" }))).toEqual(["values.yaml:4"]);
});

it("lets HCL 1 pass where it may be meant", async () => {
  const quotedKey = 'parameters {\n  "type" = "ssd"\n}\n';
  const outcome = await linted({ "volume.hcl": quotedKey, "job.nomad.hcl": quotedKey, "open.hcl": "a {\n" });

  expect(places(outcome)).toEqual(["job.nomad.hcl:2", "open.hcl:1"]);
});

it("passes over and counts what is not ours to judge", async () => {
  const outcome = await linted({
    "chart.yaml": "{{- if .Values.a }}\na: 1\n{{- end }}\n",
    "inline.yaml": "name: {{ .Release.Name }}-x\n",
    "pack.nomad": 'job [[ template "name" . ]] {\n}\n',
    "tagged.yaml": "a: !Ref b\n",
    "image.png": "\x89PNG\0",
  });

  expect(outcome).toMatchObject({ exitCode: 0, summary: "0 errors, 0 warnings. Checked 0 files, passed over 5." });
});

it("reads UTF-16 with CRLF", async () => {
  expect(places(await linted({ a: { content: Buffer.from("\uFEFFx\r\nBAD\r\n", "utf16le") } }))).toEqual(["a:2"]);
});

it("refuses a path that does not exist", async () => {
  await expect(linted({}, { paths: ["missing"] })).rejects.toMatchObject({
    exitCode: 2,
    findings: [{ file: "missing" }],
  });
});

it("prints SARIF", async () => {
  const [run] = JSON.parse((await linted({ "a b": "x\nBAD" }, { sarifVersion: "1.0.0" })).text).runs;

  expect(run.tool.driver.rules[run.results[0].ruleIndex].id).toBe("test/bad");
  expect(run.results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: "a%20b" },
    region: { startLine: 2 },
  });
});

describe("HCL positions", async () => {
  const text =
    'job "a" {\n  t {\n    data = <<EOT\nt {\nEOT\n  }\n  t {\n    list = [\n      "x",\n      { y = 1 },\n    ]\n  }\n  set = [{\n    z = 1\n  }]\n}\n';
  const [tree] = (await parseHcl(text)).trees;

  it.each([
    [["t", 1], 7],
    [["t", 1, "list", 1, "y"], 10],
    [["set", 0, "z"], 14],
    [["missing"], 1],
  ])("find %j on line %i", (path, line) => {
    expect(tree.line(["job", "a", 0, ...path])).toBe(line);
  });

  it("tell a block from a list", () => {
    expect([tree.isBlock(["job", "a", 0, "t"]), tree.isBlock(["job", "a", 0, "set"])]).toEqual([true, false]);
  });
});
