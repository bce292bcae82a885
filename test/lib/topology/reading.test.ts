import { describe, expect, it } from "vitest";
import { limits } from "../../../lib/topology/limits.ts";
import { project } from "../../support/project.ts";

const clean = `name: acme
notes: {}
clusters:
  one: { apiServer: "https://k8s.example.com:6443", nodes: 3, gatewayApiCrds: true }
  two: { nodes: 3 }
nomad:
  datacenters: [dc1]
`;

async function resolved(content, flags) {
  const repo = project({ "keelson.yaml": { content } });
  expect((await repo.generate(flags)).findings).toEqual([]);
  return repo.read(".keelson/topology.yaml");
}

const problems = async (content, flags) => (await project({ "keelson.yaml": { content } }).generate(flags)).findings;

describe("a topology as people save it", () => {
  it.each([
    ["a byte-order mark", `\uFEFF${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le").swap16()],
    ["comments and document markers", `---\n# ours\n${clean.replace("acme", "acme # us")}...\n`],
    [
      "anchors and merge keys",
      `x-size: &size { nodes: 3 }\n${clean.replace("nodes: 3,", "<<: *size,").replace("{ nodes: 3 }", "*size")}`,
    ],
    ["an empty section", clean.replace("notes: {}", "notes:")],
    ["an empty value", `${clean}environment:\n`],
    ["a quoted number", clean.replace("nodes: 3", 'nodes: "3"')],
    ["yes for true", clean.replace("true", "Yes")],
    ["a host in capitals", clean.replace("https://k8s.example", "HTTPS://K8S.Example")],
    ["a trailing slash", clean.replace("6443", "6443/")],
    ["stray spaces", clean.replace("acme", '" acme "').replace("two:", '"two ":')],
    ["one value for a list", clean.replace("[dc1]", "dc1")],
  ])("reads the same with %s", async (_, variant) => {
    expect(await resolved(variant)).toBe(await resolved(clean));
  });

  it("reads JSON, indented with tabs", async () => {
    expect(await resolved(JSON.stringify({ name: "acme", notes: {} }, undefined, "\t"))).toBe(
      await resolved("name: acme\nnotes: {}"),
    );
  });

  it("takes --set over the file, merging maps and replacing lists", async () => {
    const set = ["clusters.two.nodes=5", "nomad.datacenters=a, b", "clusters.one={ nodes: 1 }"];

    expect(await resolved(clean, { set })).toBe(
      await resolved(clean.replace("3,", "1,").replace("3 }", "5 }").replace("dc1", "a, b")),
    );
  });
});

describe("a refusal", () => {
  it.each([
    ["a tab", "name: acme\nnomad:\n\tacl: true\n", "topology/syntax", 3, "tab"],
    ["a no-break space", "name: acme\nnomad:\n\u00A0\u00A0acl: true\n", "topology/syntax", 3, "no-break"],
    ["a missing space", "nomad:\n  acl:true\n  region: eu\n", "topology/syntax", 2, "space"],
    ["a bare star", "nomad:\n  datacenters:\n    - *\n", "topology/syntax", 3, "quotes"],
    ["a code fence", "```yaml\nname: acme\n```\n", "topology/syntax", 1, "fence"],
    ["a duplicate key", `${clean}name: other\n`, "topology/syntax", 8, "line 1"],
    ["a second document", `${clean}---\nname: other\n`, "topology/syntax", 9, "second"],
    ["a list", "- a\n", "topology/syntax", 1, "map"],
    ["an alias of itself", "name: &a [*a]\n", "topology/syntax", 1, "alias"],
    ["1.10 as text", `${clean}  region: 1.10\n`, "topology/ambiguous", 8, "1.10"],
    ["a leading zero", clean.replace("{ nodes: 3 }", "{ nodes: 010 }"), "topology/ambiguous", 5, "number"],
    ["a newer format", `${clean}version: 2\nfuture: {}\n`, "topology/newer-format", 8, "format 2"],
    ["Latin-1", Buffer.from(`${clean}# caf\xE9\n`, "latin1"), "topology/unreadable", 8, "UTF-8"],
    ["an unknown rule in allow", `${clean}allow: [app/nope]\n`, "topology/invalid", 8, "not a rule"],
    [
      "a rule that cannot be allowed",
      `${clean}allow: [topology/secret-value]\n`,
      "topology/invalid",
      8,
      "cannot be allowed",
    ],
  ])("names the cause and line of %s", async (_, text, rule, line, cause) => {
    expect(await problems(text)).toMatchObject([
      { rule, line, file: "keelson.yaml", message: expect.stringContaining(cause) },
    ]);
  });

  it("lists every problem at once, each with its key path and a remedy", async () => {
    const text =
      "notes: {}\nclusters:\n  one: { provder: gke, nodes: many }\nci: { provider: gihub, install: 1.0.0 }\n";

    expect((await problems(text)).map(({ path, line, fix }) => [path, line, fix])).toEqual([
      ["name", 1, expect.stringContaining("--set name=VALUE")],
      ["clusters.one.nodes", 3, expect.stringContaining("How many nodes")],
      ["clusters.one.provder", 3, 'Did you mean "provider"?'],
      ["ci.provider", 4, 'Did you mean "github"?'],
    ]);
  });

  it("runs the rules of sound sections beside the schema errors of others", async () => {
    const text = "name: acme\nnotes: { a: [] }\nclusters:\n  one: { access: { tokenVariable: token } }\n";

    expect((await problems(text)).map((each) => each.rule)).toEqual(["topology/invalid", "app/cluster-access"]);
  });

  it("blames --set for what --set supplied", async () => {
    expect(await problems(clean, { set: ["nomad.alc=true"] })).toMatchObject([
      { file: "--set", fix: 'Did you mean "acl"?' },
    ]);
    expect(await problems(clean, { set: ["__proto__.x=1"] })).toMatchObject([{ rule: "topology/invalid" }]);
  });
});

describe("a topology past the limits", () => {
  const levels = Array.from(
    { length: 9 },
    (_, level) => `x-${level + 1}: &a${level + 1} [${`*a${level}, `.repeat(9)}]`,
  );

  it.each([
    ["size", `# ${"x".repeat(limits.fileBytes)}`],
    ["nesting", `x-deep: ${"[".repeat(40)}${"]".repeat(40)}`],
    ["nesting that would overflow the stack", `x-deep: ${"[".repeat(20_000)}${"]".repeat(20_000)}`],
    ["aliases", ["x-0: &a0 x", ...levels].join("\n")],
    ["entries", `clusters:\n${Array.from({ length: 5000 }, (_, index) => `  c${index}: {}`).join("\n")}`],
    ["values", `x-list: [${"1,".repeat(120_000)}]`],
  ])("is refused for its %s within a second", async (_, text) => {
    const before = process.cpuUsage();

    expect(await problems(`name: acme\nnotes: {}\n${text}\n`)).toMatchObject([{ rule: "topology/limit" }]);
    expect(process.cpuUsage(before).user).toBeLessThan(1_000_000);
  });
});
