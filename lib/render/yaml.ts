import { isMapping } from "../formats/key-path.ts";
import type { Mapping } from "../formats/key-path.ts";
import { Commented, commentLines, wholeComment, withoutOwnComments } from "./commented.ts";
import { yamlScalar, yamlString } from "./quote/yaml.ts";

export interface YamlOptions {
  /** A comment at the top of the file. */
  readonly header?: string;
  /** Puts a blank line between top-level keys. */
  readonly spaced?: boolean;
}

/** YAML takes a longer key only after a question mark. */
const longestKey = 1024;

const commentsOf = (item: unknown, indent: string): string =>
  item instanceof Commented
    ? commentLines(wholeComment(item))
        .map((line) => `${indent}${`# ${line}`.trimEnd()}\n`)
        .join("")
    : "";

function listLines(list: readonly unknown[], indent: string): string {
  let lines = "";
  for (const item of list) {
    const value = withoutOwnComments(item);
    if (value !== undefined) lines += `${commentsOf(item, indent)}${indent}- ${fromMidLine(value, `${indent}  `)}`;
  }
  return lines;
}

function pair(key: string, value: unknown, indent: string): string {
  const inner = `${indent}  `;
  if (key.length > longestKey) return `? ${key}\n${indent}: ${fromMidLine(value, inner)}`;
  const below = linesOf(value, inner);
  return below === "" ? `${key}: ${leaf(value, inner)}` : `${key}:\n${below}`;
}

function mapLines(map: Mapping, indent: string, between = ""): string {
  let lines = "";
  for (const name of Object.keys(map)) {
    const value = withoutOwnComments(map[name]);
    if (value === undefined) continue;
    lines += `${lines && between}${commentsOf(map[name], indent)}${indent}${pair(yamlString(name), value, indent)}`;
  }
  return lines;
}

/** The lines of a list or a map. Empty if it has nothing in it, and for any other value. */
function linesOf(value: unknown, indent: string, between?: string): string {
  if (Array.isArray(value)) return listLines(value, indent);
  return isMapping(value) ? mapLines(value, indent, between) : "";
}

function leaf(value: unknown, indent: string): string {
  if (Array.isArray(value)) return "[]\n";
  return isMapping(value) ? "{}\n" : `${yamlScalar(value, indent)}\n`;
}

const fromMidLine = (value: unknown, indent: string): string =>
  linesOf(value, indent).slice(indent.length) || leaf(value, indent);

/**
 * One YAML document, as prettier would print it. Keys whose value is undefined are left out.
 * A test holds it to the text that `yaml` gives, which costs several times as much.
 */
export function yamlText(data: unknown, { header, spaced }: YamlOptions = {}): string {
  const whole = header === undefined ? data : new Commented(header, data);
  const value = withoutOwnComments(whole);
  const text = linesOf(value, "", spaced ? "\n" : "") || leaf(value, "  ");
  const above = commentsOf(whole, "");
  return above !== "" && (spaced || text.startsWith("#")) ? `${above}\n${text}` : above + text;
}
