import { UnquotableText } from "../../errors.ts";

/** The text of a string, number or boolean. Anything else would print as a silent blank or as [object Object]. */
export function scalarText(value: unknown): string {
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  throw new TypeError(
    `Expected text, a number or a boolean, but the value is ${value == null ? String(value) : "a list or a map"}`,
  );
}

/** A value that means itself, unquoted, in every language: part of a name, a host, a path or a version. */
export function bare(value: unknown): string {
  const text = scalarText(value);
  if (!/^[\w./:@+=,-]+$/.test(text))
    throw new UnquotableText(text, "Here it may hold only letters, digits and . _ / : @ + = , -");
  return text;
}

/** Text for the rest of a comment line. */
export function comment(value: unknown): string {
  const text = scalarText(value);
  return (/[^ -~]| {2}/.test(text) ? text.replace(/[\p{Cc}\s\uFFFE\uFFFF]+/gu, " ") : text).trim();
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

const namedEscapes: Record<string, string> = { "\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** The inside of a double-quoted string, in the escapes that HCL, TOML and Go all read. */
export function backslashEscaped(text: string): string {
  return text.replace(
    /["\\\p{Cc}\u2028\u2029\uFEFF]/gu,
    (character) => namedEscapes[character] ?? unicodeEscape(character),
  );
}
