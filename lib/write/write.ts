import { chmodSync, existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCodeOf, WriteFailure } from "../errors.ts";
import { Disk } from "../plan/disk.ts";
import { planOutput } from "../plan/plan.ts";
import type { Plan, PlanOptions } from "../plan/plan.ts";
import { isBusy, recordedTopology, refuseNewerFormat, statePaths } from "../plan/state.ts";
import type { Output } from "../project/outputs.ts";
import { finding, inFile, nowhere } from "../rules/finding.ts";
import { projectRules } from "../rules/project-rules.ts";
import { displayPath } from "../topology/text-file.ts";
import { lock } from "./lock.ts";
import { commit, discardStaged, recover, removeEmptyFolders, stage } from "./transaction.ts";

/** Files of the user's own, such as keelson.yaml, by absolute path. */
export type ProjectFiles = ReadonlyMap<string, string>;

const causes: Record<string, string> = {
  ENOSPC: "The disk is full.",
  EDQUOT: "The disk quota is used up.",
  EROFS: "The file system is read-only.",
  EACCES: "Permission is denied.",
  EPERM: "Permission is denied.",
};

export function asWriteFailure(error: unknown, cwd: string): unknown {
  const code = systemCodeOf(error);
  if (code === undefined) return error;
  const { path, dest } = error as NodeJS.ErrnoException & { dest?: string };
  const file = dest ?? path;
  const place = file === undefined ? nowhere : inFile(displayPath(file, cwd));
  return new WriteFailure([
    finding(projectRules.writeFailed, place, `Keelson could not write (${code}). ${causes[code] ?? ""}`.trim()),
  ]);
}

/** Writes them all aside first, then moves each into place. */
export function replaceFiles(files: ReadonlyMap<string, string | Buffer>, executable: readonly string[] = []): void {
  const moves = [...files].map(([path, text]) => {
    const target = existsSync(path) ? realpathSync(path) : path;
    return { target, text, mode: executable.includes(path) ? 0o777 : 0o666, aside: `${target}.keelson-new` };
  });
  try {
    for (const { target, text, mode, aside } of moves) {
      mkdirSync(dirname(target), { recursive: true });
      rmSync(aside, { force: true });
      writeFileSync(aside, text, { flag: "wx", mode });
      if (existsSync(target)) chmodSync(aside, statSync(target).mode | (mode & 0o100));
    }
    for (const { target, aside } of moves) renameSync(aside, target);
  } finally {
    for (const { aside } of moves) rmSync(aside, { force: true });
  }
}

export async function planAll(outputs: readonly Output[], options: PlanOptions): Promise<Plan[]> {
  return Promise.all(outputs.map((output) => planOutput(output, options)));
}

function writePlans(plans: readonly Plan[], projectFiles: ProjectFiles): void {
  const staged = [];
  try {
    for (const { output, steps, warnings, earlierTopology = "" } of plans) {
      if (steps.length === 0) continue;
      staged.push({ out: output.folder, journal: stage(output.folder, steps) });
      // If this run is cut short, the one that completes it gives its warnings.
      if (warnings.length > 0) writeFileSync(join(output.folder, statePaths.replaced), earlierTopology);
    }
    replaceFiles(projectFiles);
  } catch (error) {
    for (const { output } of plans) discardStaged(output.folder);
    throw error;
  }
  for (const { out, journal } of staged) commit(out, journal);
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

/** The only step that changes the disk. A run that is refused, or has nothing to do, does not even take the lock. */
export async function writeOutputs(
  outputs: readonly Output[],
  options: PlanOptions,
  projectFiles: ProjectFiles = new Map(),
): Promise<Plan[]> {
  const disks = outputs.map((output) => new Disk(output.folder, options.cwd));
  disks.forEach(refuseNewerFormat);
  const previews = disks.some(isBusy) ? undefined : await planAll(outputs, options);
  if (previews?.every((plan) => plan.steps.length === 0) && projectFiles.size === 0) return previews;
  const existing = outputs.map(({ folder }) => ({
    state: join(folder, statePaths.folder),
    upTo: nearestExisting(join(folder, statePaths.folder)),
  }));
  const releases: (() => void)[] = [];
  try {
    for (const { folder } of outputs) releases.push(await lock(folder, options.cwd));
    const folders = [options.cwd, ...outputs.map(({ folder }) => folder)];
    const recorded = new Map(folders.map((folder) => [folder, recordedTopology(new Disk(folder, options.cwd))]));
    for (const { folder } of outputs) recover(folder);
    // Planned under the lock, since another run may have written in the meantime.
    const plans = await planAll(outputs, { ...options, previews, earlierTopology: (folder) => recorded.get(folder) });
    writePlans(plans, projectFiles);
    return plans;
  } catch (error) {
    throw asWriteFailure(error, options.cwd);
  } finally {
    for (const release of releases) release();
    for (const { state, upTo } of existing) removeEmptyFolders(state, upTo);
  }
}
