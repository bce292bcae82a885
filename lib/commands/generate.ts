import { join, resolve } from "node:path";
import { usageRefusal } from "../errors.ts";
import type { Plan, PlanOptions } from "../plan/plan.ts";
import { renderProject } from "../project/outputs.ts";
import type { Rendered } from "../project/outputs.ts";
import { locateProject } from "../project/project.ts";
import type { LocationFlags } from "../project/project.ts";
import { conflictFindings, fileList, filesJson, orphanFindings } from "../report/files.ts";
import { exitCodeFor } from "../report/outcome.ts";
import type { Outcome } from "../report/outcome.ts";
import { withProgress } from "../report/progress.ts";
import type { Toolkit } from "../toolkit.ts";
import { isInside } from "../topology/text-file.ts";
import { planAll, writeOutputs } from "../write/write.ts";
import type { ProjectFiles } from "../write/write.ts";

export interface WriteFlags {
  readonly dryRun?: boolean;
  readonly force?: boolean;
  readonly adopt?: boolean;
  readonly restore?: readonly string[];
}

export interface GenerateFlags extends LocationFlags, WriteFlags {
  readonly set?: readonly string[];
}

function pathsToRestore({ outputs }: Rendered, chosen: readonly string[], cwd: string): string[] {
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

async function diffsOf(plans: readonly Plan[]): Promise<string[]> {
  const { unifiedDiff } = await import("../report/diff.ts");
  return plans
    .flatMap((plan) => plan.files)
    .flatMap((file) => (file.disk === file.result ? [] : unifiedDiff(file.shown, file.disk, file.result)));
}

/** Plans and writes what is rendered, together with any of the project's own files. */
export async function writeRendered(
  rendered: Rendered,
  toolkit: Toolkit,
  cwd: string,
  flags: WriteFlags,
  projectFiles?: ProjectFiles,
): Promise<Outcome> {
  const restore = pathsToRestore(rendered, flags.restore ?? [], cwd);
  const options: PlanOptions = { cwd, toolkit, force: flags.force, adopt: flags.adopt, restore };
  const plans = flags.dryRun
    ? await planAll(rendered.outputs, options)
    : await writeOutputs(rendered.outputs, options, projectFiles);
  const findings = [
    ...rendered.warnings,
    ...plans.flatMap((plan) => [
      ...plan.warnings,
      ...plan.files.flatMap((file) => [...conflictFindings(file, file.result), ...orphanFindings(file)]),
    ]),
  ];
  const list = fileList(plans, flags.dryRun ? "Would write to" : "Writing to", (file) => file.status);
  return {
    exitCode: exitCodeFor(findings),
    findings,
    text: [...(flags.dryRun ? await diffsOf(plans) : []), list].join("\n\n"),
    json: filesJson(plans, (file) => file.status),
  };
}

export function generate(toolkit: Toolkit, cwd: string, flags: GenerateFlags): Promise<Outcome> {
  return withProgress(async (onProgress) => {
    const rendered = await renderProject(locateProject(cwd, flags), toolkit, { set: flags.set, onProgress });
    onProgress(`Writing ${rendered.outputs.flatMap((output) => output.files).length} files`);
    return writeRendered(rendered, toolkit, cwd, flags);
  });
}
