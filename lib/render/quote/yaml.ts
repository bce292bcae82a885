import { unicodeEscape } from "./scalar.ts";

export type YamlStyle = "PLAIN" | "BLOCK_LITERAL" | "QUOTE_SINGLE" | "QUOTE_DOUBLE";

// Helm, PyYAML and `yaml` disagree on which bare words are numbers or booleans, so only what none misreads stays bare.
const safelyBare =
  /^(?!(y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$)([a-z/][\w./@=+,()-]*([: ][\w./@=+,()-]+)*|\d+(m|mi|gi|ti|ki|s|h|ms))$/i;
const needsEscape = /[\0-\x1F\x7F-\x9F\uD800-\uDFFF\u2028\u2029\uFEFF\uFFFE\uFFFF]/u;
const leftUnescapedInJson = /[\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g;

export function yamlStyle(text: string, isKey: boolean): YamlStyle {
  if (safelyBare.test(text)) return "PLAIN";
  const isBlock =
    !isKey &&
    text.includes("\n") &&
    !/^\s|[^\S\n]$|[^\S\n]\n|\n\n$/.test(text) &&
    !needsEscape.test(text.replaceAll("\n", ""));
  if (isBlock) return "BLOCK_LITERAL";
  // prettier's choice of quotes.
  return text.includes('"') && !needsEscape.test(text) ? "QUOTE_SINGLE" : "QUOTE_DOUBLE";
}

/** `indent` is that of a block's lines. A key has none, and is never a block. */
export function yamlString(text: string, indent?: string): string {
  switch (yamlStyle(text, indent === undefined)) {
    case "PLAIN":
      return text;
    case "QUOTE_SINGLE":
      return `'${text.replaceAll("'", "''")}'`;
    case "QUOTE_DOUBLE":
      return JSON.stringify(text).replace(leftUnescapedInJson, unicodeEscape);
    case "BLOCK_LITERAL":
      return (text.endsWith("\n") ? `|\n${text.slice(0, -1)}` : `|-\n${text}`).replace(/\n+/g, `$&${indent}`);
  }
}

export function refuseInstance(value: unknown): void {
  if (typeof value === "object" && value !== null) throw new TypeError("Only plain data can be written as YAML");
}

export function yamlScalar(value: unknown, indent: string): string {
  if (typeof value === "string") return yamlString(value, indent);
  refuseInstance(value);
  if (Object.is(value, -0)) return "-0";
  if (typeof value !== "number" || Number.isFinite(value)) return String(value ?? null);
  return Number.isNaN(value) ? ".nan" : String(value).replace("Infinity", ".inf");
}
