import fc from "fast-check";
import { format } from "prettier";
import { parse as parseToml } from "smol-toml";
import { describe, expect, it } from "vitest";
import { Document, parse } from "yaml";
import { yamlNode } from "../../../lib/interview/yaml-node.ts";
import { commented, overlay, withoutComments } from "../../../lib/render/commented.ts";
import { jsonText } from "../../../lib/render/json.ts";
import { code, markdown, prose } from "../../../lib/render/quote/markdown.ts";
import { toml } from "../../../lib/render/quote/toml.ts";
import { tidyMarkdown } from "../../../lib/render/tidy-markdown.ts";
import { yamlText } from "../../../lib/render/yaml.ts";
import { awkwardLine, awkwardText, seeded } from "../../support/cases.ts";

const anyText = fc.oneof(awkwardText, fc.string({ unit: "binary", maxLength: 6 }));

describe("YAML", () => {
  it("carries any text, as key and value, to readers of both versions, in prettier's style", async () => {
    await fc.assert(
      fc.asyncProperty(awkwardLine, anyText, async (key, value) => {
        const data = { list: [value, { [key]: value }], last: value };
        const text = yamlText(data);

        expect([parse(text), parse(text, { version: "1.1" })]).toEqual([data, data]);
        expect(await format(text, { parser: "yaml" })).toBe(text);
      }),
      seeded(150),
    );
  });

  it("is laid out as `yaml` would, comments included", () => {
    const { map } = fc.letrec((tie) => ({
      map: fc.dictionary(fc.constantFrom("a", "b c", "yes", "", "k".repeat(1025)), tie("item"), {
        maxKeys: 3,
        noNullPrototype: true,
      }),
      item: fc.oneof(
        tie("value"),
        fc.tuple(awkwardText, tie("value")).map(([text, value]) => commented(text, value)),
      ),
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom("a", 'it\'s "a"', "a\n\n b\n", "a\nb", "", 1.5, -Infinity, NaN, true, null, undefined),
        fc.array(tie("item"), { maxLength: 3 }),
        tie("map"),
      ),
    }));
    fc.assert(
      fc.property(map, (data) => {
        const document = Object.assign(new Document(), { contents: yamlNode(data) });

        expect(yamlText(data)).toBe(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }));
      }),
      seeded(1000),
    );
  });

  it("keeps a comment's text inside the comment", () => {
    fc.assert(
      fc.property(anyText, (text) => {
        expect(parse(yamlText({ a: commented(text, [commented(text, 1)]) }, { header: text }))).toEqual({ a: [1] });
      }),
      seeded(100),
    );
  });

  it("drops a fix's comment only when a pass-through replaces the value", () => {
    const merged = overlay(
      { a: commented("why a", { b: commented("why b", 1), c: commented("why c", 2) }) },
      { a: { b: 5, d: 6 } },
    );

    expect(yamlText(merged)).toBe("# why a\na:\n  b: 5\n  # why c\n  c: 2\n  d: 6\n");
    expect(withoutComments(merged)).toEqual({ a: { b: 5, c: 2, d: 6 } });
  });
});

it("JSON is as prettier would print it", async () => {
  const leaf = fc.oneof(fc.integer(), fc.boolean(), fc.string());
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(fc.integer(), { maxLength: 30 }),
      fc.array(tie("value")),
      fc.dictionary(fc.string(), tie("value"), { noNullPrototype: true }),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(value, async (data) => {
      const text = jsonText({ data });

      expect(JSON.parse(text)).toEqual({ data });
      expect(await format(text, { parser: "json" })).toBe(text);
    }),
    seeded(100),
  );
});

it("TOML carries any text", () => {
  fc.assert(
    fc.property(awkwardLine, anyText, (key, value) => {
      expect(parseToml(`a = ${toml({ [key]: [value] })}`).a).toEqual({ [key]: [value] });
    }),
    seeded(150),
  );
});

describe("Markdown", () => {
  const shown = (text) => text.replace(/\s+/g, " ").trim();
  const visible = awkwardLine.filter((text) => shown(text) !== "");
  const treeOf = async (text) => (await import("prettier/plugins/markdown")).parsers.markdown.parse(text, {});
  const leavesOf = (node) => node.children?.flatMap(leavesOf) ?? [node];

  it("shows any text as it is, in a heading, a paragraph, a list, a table and code", async () => {
    await fc.assert(
      fc.asyncProperty(visible, async (text) => {
        const [plain, quoted] = [markdown(text), code(text)];
        const page = tidyMarkdown(`# ${plain}\n\n${plain}\n\n- ${plain}\n\n| ${plain} |\n| - |\n\n${quoted}\n`);
        const leaves = (await treeOf(page)).children.map((block) =>
          leavesOf(block)
            .map((leaf) => leaf.value)
            .join(""),
        );

        expect(leaves).toEqual(Array(5).fill(shown(text)));
        expect(await format(page, { parser: "markdown" })).toBe(page);
      }),
      seeded(100),
    );
  });

  it("aligns tables, and keeps a pipe in code inside its cell", async () => {
    const page = tidyMarkdown(`| A | B |\n| - | - |\n| ${prose("run `a | b` *now*")} | 日本 |\n\n\n\nText  \n`);

    expect(page).toBe(
      "| A                    | B    |\n| -------------------- | ---- |\n| run `a \\| b` \\*now\\* | 日本 |\n\nText\n",
    );
  });
});
