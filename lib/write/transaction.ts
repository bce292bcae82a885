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
import { dirname, join, posix } from "node:path";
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

const moveSchema = z.object({
  path: z.string(),
  /** The name of the file, or of the whole new folder, that waits to be moved. Null for a removal. */
  staged: z.int().nullable(),
  /** The file's path inside such a folder. */
  inside: z.string().optional(),
  stamp: z.string().nullable(),
});
const journalSchema = z.array(z.array(moveSchema));
type Journal = z.infer<typeof journalSchema>;
type Move = Journal[number][number];

interface NewFolder {
  readonly folder: string;
  readonly staged: number;
}

const pendingIn = (out: string, name?: string): string =>
  inOutput(out, name === undefined ? statePaths.pending : `${statePaths.pending}/${name}`);

const stagedFile = (out: string, { staged, inside }: Move): string =>
  pendingIn(out, inside === undefined ? String(staged) : `${staged}/${inside}`);

const statsOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

/** Tells whether a file was touched between a killed run and the next. */
const stampOf = (stats: Stats | undefined): string | null => (stats ? `${stats.size}:${stats.mtimeMs}` : null);

export function discardStaged(out: string): void {
  rmSync(pendingIn(out), { recursive: true, force: true });
}

/** Makes each folder once. */
function folderMaker(): { make(folder: string): void; forget(): void } {
  const made = new Set<string>();
  return {
    make(folder) {
      if (!made.has(folder)) mkdirSync(folder, { recursive: true });
      made.add(folder);
    },
    forget: () => made.clear(),
  };
}

/**
 * Writes every new text aside. This is where a full disk shows, before the project has changed.
 * A folder that does not exist yet is built there whole, so that one move puts all its files in place.
 */
export function stage(out: string, steps: readonly WriteStep[]): Journal {
  mkdirSync(pendingIn(out));
  let count = 0;
  const folders = folderMaker();
  const newTops = new Map<string, NewFolder | undefined>([[".", undefined]]);
  const newTopOf = (folder: string): NewFolder | undefined => {
    if (newTops.has(folder)) return newTops.get(folder);
    const above = newTopOf(posix.dirname(folder));
    newTops.set(folder, above ?? (statsOf(inOutput(out, folder)) ? undefined : { folder, staged: ++count }));
    return newTops.get(folder);
  };
  const journal = steps.map((step) =>
    step.map(({ path, content, mode = 0o644 }): Move => {
      const top = newTopOf(posix.dirname(path));
      const existing = top ? undefined : statsOf(inOutput(out, path));
      const stamp = stampOf(existing);
      if (content === undefined) return { path, stamp, staged: null };
      const move = { path, stamp, staged: top?.staged ?? ++count, inside: top && path.slice(top.folder.length + 1) };
      const file = stagedFile(out, move);
      if (top) folders.make(dirname(file));
      // With the encoding named, Node writes text without first copying it into a buffer.
      writeFileSync(file, content, { mode, encoding: "utf8" });
      if (existing !== undefined) chmodSync(file, (existing.mode & 0o777) | (mode & 0o100));
      return move;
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
  const folders = folderMaker();
  for (const move of moves) {
    const target = inOutput(out, move.path);
    if (move.staged === null) {
      rmSync(target, { force: true });
      removeEmptyFolders(dirname(target), out);
      folders.forget();
      continue;
    }
    folders.make(dirname(target));
    renameSync(stagedFile(out, move), target);
  }
  discardStaged(out);
}

/** One move for each new folder. The records go last, so that no base is there before its file. */
function wholeMoves(journal: Journal): Move[] {
  const moves = new Map<number | string, Move>();
  for (const { path, staged, inside, stamp } of journal.flat())
    moves.set(staged ?? path, { path: inside === undefined ? path : path.slice(0, -inside.length - 1), staged, stamp });
  const isRecord = ({ path }: Move): number => Number(path.startsWith(`${statePaths.folder}/`));
  return [...moves.values()].toSorted((a, b) => isRecord(a) - isRecord(b));
}

/** From the moment the journal has its name, the write will be completed: now, or by the next run. */
export function commit(out: string, journal: Journal): void {
  renameSync(pendingIn(out, "journal.new"), join(out, statePaths.journal));
  apply(out, wholeMoves(journal));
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
  const isDone = (move: Move): boolean =>
    !existsSync(move.staged === null ? join(out, move.path) : stagedFile(out, move));
  const isSafe = ({ path, inside = "", stamp }: Move): boolean =>
    !/(^|[/\\])(\.\.|\.git)([/\\]|$)/i.test(`${path}/${inside}`) &&
    isInside(out, join(out, path)) &&
    !("at" in disk.read(path)) &&
    stampOf(statsOf(join(out, path))) === stamp;
  const remaining = readJournal(out).map((step) => step.filter((move) => !isDone(move)));
  apply(out, remaining.filter((step) => step.every(isSafe)).flat());
}
