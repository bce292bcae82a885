import { UnquotableText } from "../../errors.ts";
import { scalarText } from "./scalar.ts";

function passable(value: unknown): string {
  const text = scalarText(value);
  if (/[\0\r]/.test(text)) throw new UnquotableText(text, "A shell script cannot carry a NUL or a carriage return.");
  return text;
}

/** Text for the inside of a double-quoted string in a script. */
export function shellText(value: unknown): string {
  return passable(value).replace(/["\\$`]/g, "\\$&");
}

/** One word in a script, or one word for each item of a list. */
export function shell(value: unknown): string {
  if (Array.isArray(value)) return value.map(shell).join(" ");
  return typeof value === "string" ? `"${shellText(value)}"` : scalarText(value);
}

/** One word of a command that a person pastes: quoted only if it must be, and safe from history expansion. */
export function shellWord(value: unknown): string {
  if (Array.isArray(value)) return value.map(shellWord).join(" ");
  const text = passable(value);
  return /^[\w./:@+,-][\w./:@+=,-]*$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
