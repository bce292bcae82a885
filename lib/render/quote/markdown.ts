import { comment, scalarText } from "./scalar.ts";

function escaped(text: string): string {
  return text.replace(
    /[\\`*[\]<>|~$]|&(?=#?\w+;)|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|\{(?=[{%])|(?<=^| )#(?=#*$)/g,
    "\\$&",
  );
}

/** Keeps text at the start of a line from opening a heading, a list or a rule. */
function inert(text: string): string {
  return text.replace(/^(?=#+( |$)|[-+]( |$)|[-=][-= ]*$)/, "\\").replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

/** Inline text. Markdown itself shows any run of white space as one space. */
export function markdown(value: unknown): string {
  return inert(escaped(comment(value)));
}

const longestRun = (text: string): number => Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));

export function code(value: unknown): string {
  const text = comment(value);
  if (text === "") return '`""`';
  if (!text.includes("`")) return `\`${text}\``;
  const ticks = "`".repeat(longestRun(text) + 1);
  const padding = /^`|`$/.test(text) ? " " : "";
  return `${ticks}${padding}${text}${padding}${ticks}`;
}

/** Inline text in which `backticks` mark code. */
export function prose(value: unknown): string {
  const text = comment(value);
  const parts = text.includes("`") ? text.split(/(`[^`]+`)(?!`)/) : [text];
  return inert(parts.map((part, index) => (index % 2 === 1 ? part : escaped(part))).join(""));
}

/** A whole fenced block, whose fence is longer than any inside it. */
export function fence(language: unknown, lines: unknown): string {
  const text = [lines].flat().map(scalarText).join("\n").replace(/\n$/, "");
  const ticks = "`".repeat(Math.max(3, longestRun(text) + 1));
  return `${ticks}${scalarText(language)}\n${text}\n${ticks}`;
}

/** A quoted Mermaid label. */
export function mermaid(value: unknown): string {
  return `"${comment(value).replace(/[^\p{L}\p{N} .,'/()@+=-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;
}
