import { diff3Merge, diffComm } from "node-diff3";
import { formatByName, parseAs } from "../lint/parse.ts";
import { markers } from "./markers.ts";

const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));
const textOf = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join("");

function conflict(yours: readonly string[], generated: readonly string[]): string[] {
  return [markers.start, ...yours, markers.middle, ...generated, markers.end];
}

/** Marks each place where the two differ, leaving the lines that they share outside the markers. */
function marked(yours: string[], generated: string[]): string[] {
  return diffComm(yours, generated).flatMap((part) =>
    "common" in part && part.common ? part.common : conflict(part.buffer1 ?? [], part.buffer2 ?? []),
  );
}

async function parses(path: string, text: string): Promise<boolean> {
  const format = formatByName(path);
  return format === undefined || (await parseAs(format, text, path)).problems.length === 0;
}

export interface Versions {
  readonly base: string;
  readonly yours: string;
  readonly generated: string;
}

/** Merges three ways. A clean merge that no longer parses, or that repeats a key, is marked as a conflict too. */
export async function mergeText(path: string, { base, yours, generated }: Versions): Promise<string> {
  const regions = diff3Merge(linesOf(yours), linesOf(base), linesOf(generated));
  const lines = regions.flatMap((region) => region.ok ?? conflict(region.conflict?.a ?? [], region.conflict?.b ?? []));
  const merged = textOf(lines);
  if (lines.includes(markers.start) || (await parses(path, merged)) || !(await parses(path, generated))) return merged;
  return textOf(marked(linesOf(yours), lines));
}
