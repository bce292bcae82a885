export type KeyPath = readonly (string | number)[];
export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function valueAt(data: unknown, path: KeyPath): unknown {
  let value = data;
  // This runs thousands of times, and V8's interpreter would make an iterator for each.
  for (let index = 0; index < path.length; index++) {
    const key = path[index] as string;
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Mapping)[key];
  }
  return value;
}

// A hand-written file may hold anything at any key, so the next three give an empty value for the wrong type.

const keysOf = (path: KeyPath | string): KeyPath => (typeof path === "string" ? path.split(".") : path);

/** A string, number or boolean, as text. The path may be dotted. */
export function textAt(data: unknown, path: KeyPath | string): string {
  const value = valueAt(data, keysOf(path));
  return value === undefined || typeof value === "object" ? "" : String(value);
}

/** For a program that takes no number in place of a string. */
export function stringAt(data: unknown, path: KeyPath | string): string | undefined {
  const value = valueAt(data, keysOf(path));
  return typeof value === "string" ? value : undefined;
}

export function listAt(data: unknown, path: KeyPath | string): readonly unknown[] {
  const value = valueAt(data, keysOf(path));
  return Array.isArray(value) ? value : [];
}

/** The mapping that holds only `value`, at `path`. */
export function nested(path: KeyPath, value: unknown): Mapping {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value) as Mapping;
}

/** Every value that is not itself a filled mapping, with its path. */
export function leavesOf(data: unknown, path: KeyPath = []): [KeyPath, unknown][] {
  if (!isMapping(data) || Object.keys(data).length === 0) return [[path, data]];
  return Object.entries(data).flatMap(([key, value]) => leavesOf(value, [...path, key]));
}

export const startsWith = (path: KeyPath, prefix: KeyPath): boolean =>
  prefix.every((key, index) => key === path[index]);

/** Like `startsWith`, but `*` in the pattern stands for any one key. */
export const isAtOrUnder = (path: KeyPath, pattern: KeyPath): boolean =>
  pattern.length <= path.length && pattern.every((key, index) => key === "*" || key === path[index]);

export function formatPath(path: KeyPath): string {
  return path
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${key.replaceAll(".", "\\.")}`))
    .join("")
    .replace(/^\./, "");
}

/** Splits at dots. A backslash keeps a dot inside a key. */
export function parsePath(text: string): string[] {
  return text.split(/(?<!\\)\./).map((key) => key.replaceAll("\\.", ".").trim());
}
