import { join, resolve } from "node:path";
import { usageRefusal } from "../errors.ts";
import { findingsAfterWriting } from "../plan/findings.ts";
import type { Plan, PlanOptions } from "../plan/plan.ts";
import { locateAndRender } from "../project/locate-and-render.ts";
import type { ProjectFlags } from "../project/locate-and-render.ts";
import type { Rendered } from "../project/outputs.ts";
import type { LazyToolkit } from "../toolkit.ts";
import { isInside } from "../topology/text-file.ts";
import { planAll, writeOutputs } from "../write/write.ts";
import type { ProjectFiles } from "../write/write.ts";
import { resultOf } from "./result.ts";
import type { Result } from "./result.ts";

export interface WriteFlags {
  readonly dryRun?: boolean;
  readonly force?: boolean;
  readonly adopt?: boolean;
  readonly restore?: readonly string[];
}

export type GenerateFlags = ProjectFlags & WriteFlags;

export interface Generated extends Result {
  readonly plans: readonly Plan[];
  readonly isDryRun: boolean;
}

function pathsToRestore({ outputs }: Rendered, chosen: readonly string[], cwd: string): string[] {
  if (chosen.length === 0) return [];
  const generated = outputs.flatMap(({ folder, files }) =>
    files.flatMap((file) => [file.path, file.fallbackPath ?? []].flat().map((path) => join(folder, path))),
  );
  return chosen.flatMap((path) => {
    const candidates = [cwd, ...outputs.map((output) => output.folder)].map((folder) => resolve(folder, path));
    const found = candidates.find((candidate) => generated.some((file) => isInside(candidate, file)));
    if (found === undefined)
      throw usageRefusal(
        `--restore names "${path}", which is not generated.`,
        "Give a generated file or folder. `keelson check` lists those that differ.",
      );
    return found;
  });
}

/** Plans and writes what is rendered, together with any of the project's own files. */
export async function writeRendered(
  rendered: Rendered,
  toolkit: LazyToolkit,
  cwd: string,
  flags: WriteFlags,
  projectFiles?: ProjectFiles,
): Promise<Generated> {
  const restore = pathsToRestore(rendered, flags.restore ?? [], cwd);
  const options: PlanOptions = { cwd, toolkit, force: flags.force, adopt: flags.adopt, restore };
  const plans = flags.dryRun
    ? await planAll(rendered.outputs, options)
    : await writeOutputs(rendered.outputs, options, projectFiles);
  const findings = [
    ...rendered.warnings,
    ...plans.flatMap((plan) => [...plan.warnings, ...plan.files.flatMap(findingsAfterWriting)]),
  ];
  return { ...resultOf(findings), plans, isDryRun: flags.dryRun === true };
}

export async function generate(toolkit: LazyToolkit, cwd: string, flags: GenerateFlags): Promise<Generated> {
  const { onProgress } = flags;
  const rendered = await locateAndRender(toolkit, cwd, flags);
  onProgress?.(`Writing ${rendered.outputs.flatMap((output) => output.files).length} files`);
  return writeRendered(rendered, toolkit, cwd, flags);
}
