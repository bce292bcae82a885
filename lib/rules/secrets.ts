import { isMapping } from "../formats/key-path.ts";
import type { KeyPath } from "../formats/key-path.ts";

/** How one program's configuration can hold a secret. */
export interface SecretSigns {
  /** Matches the dotted path, without indexes, of a key whose value is a secret. Give it the `i` flag if the program ignores case. */
  readonly keys?: RegExp;
  /** For a key that holds a secret only with some values. */
  holds?(name: string, text: string): boolean;
  /** Whether the text only says where a secret will come from, as a placeholder or a variable's name does. */
  isReference?(text: string): boolean;
}

export interface Secret {
  readonly path: KeyPath;
  /** Names the key, and never its value. */
  readonly message: string;
}

const privateKey = /-----BEGIN [A-Z ]*PRIVATE KEY/;
const passwordInAddress = /:\/\/[^/@\s:]*:([^/@\s]+)@|(?:^|[\s?&])(?:ssl)?password\s*=\s*([^\s&]+)/i;
const standIn = /__dyn_|^["']?([$<*%]\D|\{\{)/;

/** What text gives away by itself, under any key. */
export function secretInText(text: string): "a private key" | "a password" | undefined {
  if (privateKey.test(text)) return "a private key";
  const match = passwordInAddress.exec(text);
  const password = match?.[1] ?? match?.[2];
  return password === undefined || standIn.test(password) ? undefined : "a password";
}

/** The keys of a document whose values are secrets. */
export function secretsIn(data: unknown, signs: SecretSigns, at: KeyPath = []): Secret[] {
  const secrets: Secret[] = [];
  const path = [...at];
  const enter = (key: string | number, value: unknown): void => {
    path.push(key);
    search(value);
    path.pop();
  };
  const search = (value: unknown): void => {
    if (Array.isArray(value)) return value.forEach((item, index) => enter(index, item));
    if (isMapping(value)) return Object.keys(value).forEach((key) => enter(key, value[key]));
    if ((typeof value !== "string" && typeof value !== "number") || value === "") return;
    const name = path.filter((key) => typeof key === "string").join(".");
    const text = String(value);
    const isByKey = (signs.keys?.test(name) || signs.holds?.(name, text)) && !signs.isReference?.(text);
    const held = secretInText(text) ?? (isByKey ? "a secret's value" : undefined);
    if (held !== undefined) secrets.push({ path: [...path], message: `${name} holds ${held}.` });
  };
  search(data);
  return secrets;
}
