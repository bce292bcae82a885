import { hcl, hclKey, hclText } from "./quote/hcl.ts";
import { code, fence, markdown, mermaid, prose } from "./quote/markdown.ts";
import { nomadHcl } from "./quote/nomad-template.ts";
import { backslashEscaped, bare, comment, scalarText } from "./quote/scalar.ts";
import { shell, shellText, shellWord } from "./quote/shell.ts";
import { toml, tomlKey } from "./quote/toml.ts";

export type Helper = (...values: unknown[]) => unknown;

function json(value: unknown): string {
  return typeof value === "object"
    ? JSON.stringify(value)
    : typeof value === "string"
      ? `"${backslashEscaped(value)}"`
      : scalarText(value);
}

/** Helpers whose result is ready for the page. Every other value goes through the quoter of the template's language. */
export const quoters: Record<string, Helper> = {
  bare,
  code,
  comment,
  fence,
  hcl,
  hclKey,
  hclText,
  json,
  markdown,
  mermaid,
  nomadHcl,
  prose,
  shell,
  shellText,
  shellWord,
  toml,
  tomlKey,
  /** For text that a serialiser or another template has already made. */
  verbatim: scalarText,
};

/** Quoters that the renderer supplies, since they look rules up by id. */
export const ruleQuoters = ["fix", "silence"] as const;

export const isTruthy = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));

export const operators: Record<string, Helper> = {
  eq: (first, second) => first === second,
  not: (value) => !isTruthy(value),
  and: (...values) => values.every(isTruthy),
  or: (...values) => values.some(isTruthy),
  concat: (...values) => values.map(scalarText).join(""),
  join: (list, separator) => [list].flat().map(scalarText).join(scalarText(separator)),
};

const quoterByExtension: Record<string, string> = {
  tf: "hcl",
  hcl: "hcl",
  tfvars: "hcl",
  toml: "toml",
  sh: "shell",
  md: "markdown",
  json: "json",
  yaml: "json",
  yml: "json",
};

/** The quoter for a plain {{value}}, by the extension before .hbs. */
export function defaultQuoter(template: string): string {
  return quoterByExtension[/\.(\w+)\.hbs$/.exec(template)?.[1] ?? ""] ?? "bare";
}
