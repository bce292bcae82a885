import { isMapping, valueAt } from "../../../lib/formats/key-path.ts";
import type { KeyPath } from "../../../lib/formats/key-path.ts";
import { isLiteral } from "../../../lib/formats/placeholders.ts";
import { Source } from "../../../lib/formats/source.ts";
import { parseYaml } from "../../../lib/formats/yaml.ts";
import { defineRule, inDocument } from "../../../lib/rules/rule.ts";
import type { Flag } from "../../../lib/rules/rule.ts";
import type { WrittenKey } from "../../../lib/rules/keys.ts";
import { chartValues } from "../documents/values/kind.ts";
import { chart } from "./links.ts";

/** A whole value in typographic quotes, or in a block of text a whole key or value. An apostrophe is none. */
const curlyQuoted = /^[“”„‘’]([^“”„‘’\n]*)[“”‘’]$/;
const curlyInBlock = /^[ \t]*(- )?([\w./"'-]+: +)?[“”„‘][^“”„\n]*[“”’][ \t]*(:|$)/m;

const blocks = new Map<string, readonly [string, (data: unknown) => boolean]>([
  ["affinity", ["a map", isMapping]],
  ["annotations", ["a map", isMapping]],
  ["nodeSelector", ["a map", isMapping]],
  ["namespaceSelector", ["a map", isMapping]],
  ["updateStrategy", ["a map", isMapping]],
  ["tolerations", ["a list", Array.isArray]],
  ["topologySpreadConstraints", ["a list", Array.isArray]],
]);

function checkQuotes({ path, name }: WrittenKey, text: string, flag: Flag): void {
  const inner = curlyQuoted.exec(text)?.[1];
  if (inner === undefined && !curlyInBlock.test(text)) return;
  flag(path, `${name} has typographic quotes, which become part of the value.`, {
    fix: "Use straight quotes.",
    mend: inner === undefined ? undefined : { value: inner },
  });
}

function checkBlock({ path, name }: WrittenKey, text: string, flag: Flag): void {
  const [expected, fits] = blocks.get(String(path.at(-1))) ?? [];
  // A template's action may stand for whole lines, and then nothing can be said.
  if (fits === undefined || !isLiteral(text) || /^[ \t]*\{\{/m.test(text)) return;
  const { trees, problems } = parseYaml(new Source("", text.replace(/\{\{[^{}\n]*\}\}/g, "x")));
  const problem = problems.find(({ kind }) => kind === "syntax");
  if (problem !== undefined) flag(path, `The text of ${name} is not valid YAML, at its line ${problem.line}.`);
  else if (trees[0] !== undefined && !fits(trees[0].data)) flag(path, `The text of ${name} must hold ${expected}.`);
}

export const pastedTextRules = {
  pastedText: defineRule(
    {
      id: "consul/pasted-text",
      severity: "error",
      title: "Text in a Helm value has curly quotes or is not valid YAML.",
      reason: "Consul's chart pastes text into its manifests unread, so it must be valid YAML with straight quotes.",
      symptom: "Helm reports a YAML error in one of the chart's own templates, or a setting has quotes in it.",
      cause:
        "The chart pastes such text into its manifests without checking it. Text copied from a web page may have lost its indentation, or have curly quotes, which YAML treats as ordinary characters.",
      fix: "Correct the text.",
      link: `${chart}/templates/server-statefulset.yaml`,
      messages: [
        "YAML parse error on consul/templates/…error converting YAML to JSON",
        "invalid Binding Rule: Selector is invalid",
      ],
    },
    inDocument(chartValues, ({ checked, layers }, flag, { file }) => {
      // Keelson serialises its own blocks of text, so there is no need to parse them again.
      const isPasted = (path: KeyPath): boolean =>
        file !== undefined || layers.some((layer) => valueAt(layer, path) !== undefined);
      for (const written of checked.known) {
        const { key, value, path } = written;
        const items = Array.isArray(value) ? value.entries() : [];
        for (const [index, item] of items)
          if (typeof item === "string") checkQuotes({ ...written, path: [...path, index] }, item, flag);
        if (typeof value !== "string") continue;
        checkQuotes(written, value, flag);
        if (key.flags.includes("templated") && isPasted(path)) checkBlock(written, value, flag);
      }
    }),
  ),
};
