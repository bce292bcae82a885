import { backslashEscaped, scalarText, unicodeEscape } from "./scalar.ts";

/**
 * An HCL literal inside the heredoc of a Nomad template, which three parsers read in turn: the job's HCL, Go's
 * templates, and the program's own HCL. `${`, `%{` and `{{` each mean something to one of them, so the brace is
 * written as an escape that only the last decodes.
 */
export function nomadHcl(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(nomadHcl).join(", ")}]`;
  if (typeof value !== "string") return scalarText(value);
  return `"${backslashEscaped(value).replace(/(?<=[$%{])\{/g, unicodeEscape)}"`;
}
