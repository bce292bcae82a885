import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import ignore from "ignore";
import type { Ignore } from "ignore";
import { Refusal, refuseOnErrors } from "../errors.ts";
import { decode } from "../formats/decode.ts";
import type { Finding } from "../rules/finding.ts";
import { displayPath, standardInput, unreadable } from "../topology/text-file.ts";
import type { PassedOver, SourceText } from "./lint.ts";

const largestFile = 1024 * 1024;
const neverEntered = new Set([".git", ".keelson", ".terraform", "node_modules"]);

interface IgnoreFile {
  readonly folder: string;
  readonly rules: Ignore;
}

function ignoreFileIn(folder: string): IgnoreFile[] {
  const file = join(folder, ".gitignore");
  return existsSync(file)
    ? [{ folder, rules: ignore({ ignorecase: false }).add(decode(readFileSync(file)).text) }]
    : [];
}

/** The .gitignore files between the repository's root and `folder`. Outside a repository there are none. */
function ignoreFilesAbove(folder: string, found: readonly IgnoreFile[] = []): readonly IgnoreFile[] {
  if (existsSync(join(folder, ".git"))) return found;
  const parent = dirname(folder);
  return parent === folder ? [] : ignoreFilesAbove(parent, [...ignoreFileIn(parent), ...found]);
}

function isIgnored(path: string, isFolder: boolean, ignoreFiles: readonly IgnoreFile[]): boolean {
  const verdicts = ignoreFiles.map(({ folder, rules }) =>
    rules.test(path.slice(folder.length).split(sep).filter(Boolean).join("/") + (isFolder ? "/" : "")),
  );
  return verdicts.findLast((verdict) => verdict.ignored || verdict.unignored)?.ignored ?? false;
}

export const isIgnoredByGit = (folder: string): boolean => isIgnored(folder, true, ignoreFilesAbove(folder));

function walk(folder: string, above: readonly IgnoreFile[], depth: number): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  const ignoreFiles = entries.some(({ name }) => name === ".gitignore") ? [...above, ...ignoreFileIn(folder)] : above;
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (neverEntered.has(entry.name) || isIgnored(path, entry.isDirectory(), ignoreFiles)) return [];
    if (entry.isDirectory()) return depth > 0 ? walk(path, ignoreFiles, depth - 1) : [];
    return entry.isFile() ? [path] : [];
  });
}

/** The files that git does not ignore, at most `depth` folders down. */
export function filesAt(path: string, depth = Infinity): string[] {
  if (!statSync(path).isDirectory()) return [path];
  // A folder that the user names is read even if git ignores it.
  const above = ignoreFilesAbove(path);
  return walk(path, isIgnored(path, true, above) ? [] : above, depth).toSorted();
}

const tooLarge = { reason: "It is larger than 1 MiB." };
const notText = { reason: "It is not text, or it is UTF-16 without a byte-order mark." };

function textOf(bytes: Buffer): Omit<SourceText, "path"> | Omit<PassedOver, "path"> {
  if (bytes.length > largestFile) return tooLarge;
  const { text, damagedLine } = decode(bytes);
  return text.includes("\0") ? notText : { text, damagedLine };
}

export interface Sources {
  readonly texts: readonly SourceText[];
  /** Binary or very large files. */
  readonly unread: readonly PassedOver[];
}

export async function readSources(paths: readonly string[], cwd: string): Promise<Sources> {
  const all = new Map<string, ReturnType<typeof textOf>>();
  const problems: Finding[] = [];
  // Many clusters have some files in common, and each such text is kept once.
  const texts = new Map<string, string>();
  const readOnce = (file: string): ReturnType<typeof textOf> => {
    const read = statSync(file).size > largestFile ? tooLarge : textOf(readFileSync(file));
    if (!("text" in read)) return read;
    if (!texts.has(read.text)) texts.set(read.text, read.text);
    return { ...read, text: texts.get(read.text) ?? read.text };
  };
  for (const path of paths) {
    try {
      if (path === "-") all.set("<stdin>", textOf(await standardInput()));
      for (const file of path === "-" ? [] : filesAt(resolve(cwd, path))) {
        all.set(displayPath(file, cwd), readOnce(file));
      }
    } catch (error) {
      const refusal = unreadable(error, displayPath(resolve(cwd, (error as NodeJS.ErrnoException).path ?? path), cwd));
      if (!(refusal instanceof Refusal)) throw refusal;
      problems.push(...refusal.findings);
    }
  }
  refuseOnErrors(problems);
  return {
    texts: [...all].flatMap(([path, read]) => ("text" in read ? [{ path, ...read }] : [])),
    unread: [...all].flatMap(([path, read]) => ("text" in read ? [] : [{ path, ...read }])),
  };
}
