import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import type { Stats } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "../topology/lazy-zod.ts";
import { Disk, inOutput } from "../plan/disk.ts";
import { statePaths } from "../plan/state.ts";
import { isInside } from "../topology/text-file.ts";

export interface Change {
  /** Relative to the output folder. */
  readonly path: string;
  /** Undefined removes the file. */
  readonly content: string | Buffer | undefined;
  readonly mode?: number;
}

/** Changes that belong together: a file, then its base. */
export type WriteStep = readonly Change[];

const journalSchema = z.array(
  z.array(z.object({ path: z.string(), staged: z.int().nullable(), stamp: z.string().nullable() })),
);
type Journal = z.infer<typeof journalSchema>;
type Move = Journal[number][number];

const pendingIn = (out: string, name?: string): string =>
  inOutput(out, name === undefined ? statePaths.pending : `${statePaths.pending}/${name}`);

const statsOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

/** Tells whether a file was touched between a killed run and the next. */
const stampOf = (stats: Stats | undefined): string | null => (stats ? `${stats.size}:${stats.mtimeMs}` : null);

export function discardStaged(out: string): void {
  rmSync(pendingIn(out), { recursive: true, force: true });
}

/** Writes every new text aside. This is where a full disk shows, before the project has changed. */
export function stage(out: string, steps: readonly WriteStep[]): Journal {
  mkdirSync(pendingIn(out));
  let count = 0;
  const journal = steps.map((step) =>
    step.map(({ path, content, mode = 0o644 }): Move => {
      const existing = statsOf(inOutput(out, path));
      const stamp = stampOf(existing);
      if (content === undefined) return { path, stamp, staged: null };
      const file = pendingIn(out, String(++count));
      // With the encoding named, Node writes text without first copying it into a buffer.
      writeFileSync(file, content, { mode, encoding: "utf8" });
      if (existing !== undefined) chmodSync(file, (existing.mode & 0o777) | (mode & 0o100));
      return { path, stamp, staged: count };
    }),
  );
  writeFileSync(pendingIn(out, "journal.new"), JSON.stringify(journal));
  return journal;
}

export function removeEmptyFolders(folder: string, upTo: string): void {
  for (let current = folder; current !== upTo && isInside(upTo, current); current = dirname(current)) {
    try {
      rmdirSync(current);
    } catch {
      return;
    }
  }
}

function apply(out: string, moves: readonly Move[]): void {
  const made = new Set<string>();
  for (const { path, staged } of moves) {
    const target = inOutput(out, path);
    const folder = dirname(target);
    if (staged === null) {
      rmSync(target, { force: true });
      removeEmptyFolders(folder, out);
      made.clear();
      continue;
    }
    if (!made.has(folder)) mkdirSync(folder, { recursive: true });
    made.add(folder);
    renameSync(pendingIn(out, String(staged)), target);
  }
  discardStaged(out);
}

/** From the moment the journal has its name, the write will be completed: now, or by the next run. */
export function commit(out: string, journal: Journal): void {
  renameSync(pendingIn(out, "journal.new"), join(out, statePaths.journal));
  apply(out, journal.flat());
}

function readJournal(out: string): Journal {
  try {
    return journalSchema.parse(JSON.parse(readFileSync(join(out, statePaths.journal), "utf8")));
  } catch {
    return [];
  }
}

/** Completes a killed run. A file that was edited since is left, with its base, for the next plan to merge. */
export function recover(out: string): void {
  if (!statsOf(pendingIn(out))?.isDirectory()) return discardStaged(out);
  const disk = new Disk(out, out);
  const isDone = ({ path, staged }: Move): boolean =>
    !existsSync(staged === null ? join(out, path) : pendingIn(out, String(staged)));
  const isSafe = ({ path, stamp }: Move): boolean =>
    !/(^|[/\\])(\.\.|\.git)([/\\]|$)/i.test(path) &&
    isInside(out, join(out, path)) &&
    !("at" in disk.read(path)) &&
    stampOf(statsOf(join(out, path))) === stamp;
  const remaining = readJournal(out).map((step) => step.filter((move) => !isDone(move)));
  apply(out, remaining.filter((step) => step.every(isSafe)).flat());
}
