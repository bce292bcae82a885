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
import * as z from "../lazy-zod.ts";
import { groupBy } from "../models/group-by.ts";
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
  /** The name under which the file waits, or `tree` if it waits under its own path there. Null for a removal. */
  staged: z.union([z.int(), z.literal("tree")]).nullable(),
  stamp: z.string().nullable(),
});
const journalSchema = z.array(z.array(moveSchema));
type Journal = z.infer<typeof journalSchema>;
type Move = Journal[number][number];

const pendingIn = (out: string, name?: string): string =>
  inOutput(out, name === undefined ? statePaths.pending : `${statePaths.pending}/${name}`);

const stagedName = ({ path, staged }: Move): string => (staged === "tree" ? `tree/${path}` : String(staged));

/** The folder at the top of the output, or of its records, that a path is in. */
const topFolderOf = (path: string): string | undefined =>
  /^(?:\.keelson\/[^/]+|(?!\.\.\/|\.keelson\/)[^/]+)(?=\/)/.exec(path)?.[0];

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
 * A top folder that does not exist yet is built whole, so that one move can put all its files in place.
 */
export function stage(out: string, steps: readonly WriteStep[]): Journal {
  mkdirSync(pendingIn(out));
  let count = 0;
  const folders = folderMaker();
  const tops = new Set(steps.flat().map(({ path }) => topFolderOf(path)));
  const newTops = new Set([...tops].filter((top) => top !== undefined && !statsOf(inOutput(out, top))));
  const journal = steps.map((step) =>
    step.map(({ path, content, mode = 0o644 }): Move => {
      const isInNewFolder = newTops.has(topFolderOf(path));
      const existing = isInNewFolder ? undefined : statsOf(inOutput(out, path));
      const stamp = stampOf(existing);
      if (content === undefined) return { path, stamp, staged: null };
      const move: Move = { path, stamp, staged: isInNewFolder ? "tree" : ++count };
      const file = pendingIn(out, stagedName(move));
      if (isInNewFolder) folders.make(file.slice(0, file.lastIndexOf("/")));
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
    renameSync(pendingIn(out, stagedName(move)), target);
  }
  discardStaged(out);
}

/** One move for each new folder, unless something has made that folder since. Files go first, then bases, then other records. */
function wholeMoves(out: string, journal: Journal): Move[] {
  const byTop = groupBy(journal.flat(), ({ path, staged }) => (staged === "tree" ? topFolderOf(path) : undefined));
  const spellings = groupBy([...byTop.keys()], (top) => top?.toLowerCase());
  const moves = [...byTop].flatMap(([top, files]): readonly Move[] => {
    // On macOS and Windows, Docs/ and docs/ are one folder.
    const isWhole = top !== undefined && spellings.get(top.toLowerCase())?.length === 1 && !statsOf(inOutput(out, top));
    return isWhole ? [{ path: top, staged: "tree", stamp: null }] : files;
  });
  const rank = ({ path }: Move): number =>
    !path.startsWith(`${statePaths.folder}/`) ? 0 : path.startsWith(statePaths.base) ? 1 : 2;
  return moves.toSorted((a, b) => rank(a) - rank(b));
}

/** From the moment the journal has its name, the write will be completed: now, or by the next run. */
export function commit(out: string, journal: Journal): void {
  try {
    renameSync(pendingIn(out, "journal.new"), join(out, statePaths.journal));
  } catch (error) {
    discardStaged(out);
    throw error;
  }
  apply(out, wholeMoves(out, journal));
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
    !existsSync(move.staged === null ? join(out, move.path) : pendingIn(out, stagedName(move)));
  const isSafe = ({ path, stamp, staged }: Move): boolean =>
    !/(^|[/\\])(\.\.|\.git)([/\\]|$)/i.test(path) &&
    !(staged === "tree" && "at" in disk.read(`${statePaths.pending}/tree/${path}`)) &&
    isInside(out, join(out, path)) &&
    !("at" in disk.read(path)) &&
    stampOf(statsOf(join(out, path))) === stamp;
  const remaining = readJournal(out).map((step) => step.filter((move) => !isDone(move)));
  apply(out, remaining.filter((step) => step.every(isSafe)).flat());
}
