import { conflictLine } from "../plan/markers.ts";
import type { PlannedFile } from "../plan/plan.ts";
import { renderProject } from "../project/outputs.ts";
import { locateProject } from "../project/project.ts";
import type { LocationFlags } from "../project/project.ts";
import { conflictFindings, fileList, filesJson, orphanFindings } from "../report/files.ts";
import { exitCodeFor } from "../report/outcome.ts";
import type { Outcome } from "../report/outcome.ts";
import { withProgress } from "../report/progress.ts";
import { finding, inFile } from "../rules/finding.ts";
import type { Finding } from "../rules/finding.ts";
import { projectRules } from "../rules/project-rules.ts";
import type { Toolkit } from "../toolkit.ts";
import { planAll } from "../write/write.ts";

export interface CheckFlags extends LocationFlags {
  readonly strict?: boolean;
  readonly set?: readonly string[];
}

const isStale = (file: PlannedFile): boolean =>
  file.render === undefined ? file.disk !== file.result : file.base !== file.render && file.status !== "adopted";
const isConflicted = (file: PlannedFile): boolean => conflictLine(file.disk ?? "") !== undefined;
const isEdited = (file: PlannedFile): boolean =>
  ["edited", "merged", "conflicted"].includes(file.status) && !isConflicted(file);

function statusOf(file: PlannedFile): string {
  if (isConflicted(file)) return "conflicted";
  if (isStale(file)) return "stale";
  return file.status === "adopted" || file.status === "removed" ? "unchanged" : file.status;
}

function firstDifference(first: string | undefined, second: string | undefined): number | null {
  if (first === undefined || second === undefined) return null;
  const [lines, others] = [first.split("\n"), second.split("\n")];
  return lines.findIndex((line, index) => line !== others[index]) + 1 || lines.length;
}

function staleMessage({ base, render }: PlannedFile): string {
  if (render === undefined) return "It is no longer generated.";
  return base === undefined ? "It has not been generated yet." : "It is behind the topology.";
}

function findingsFor(file: PlannedFile, strict: boolean): Finding[] {
  const departures = [
    ...orphanFindings(file),
    ...(isEdited(file)
      ? [
          finding(
            projectRules.edited,
            inFile(file.shown, firstDifference(file.disk, file.base)),
            "It was edited by hand.",
          ),
        ]
      : []),
    ...(file.status === "deleted" ? [finding(projectRules.deleted, inFile(file.shown), "It was deleted.")] : []),
  ];
  return [
    ...conflictFindings(file, file.disk),
    ...(isStale(file)
      ? [finding(projectRules.stale, inFile(file.shown, firstDifference(file.disk, file.result)), staleMessage(file))]
      : []),
    ...departures.map((each): Finding => (strict ? { ...each, severity: "error" } : each)),
  ];
}

async function diffsOf(files: readonly PlannedFile[]): Promise<string[]> {
  const differing = files.filter((file) => isStale(file) || isEdited(file));
  if (differing.length === 0) return [];
  const { unifiedDiff } = await import("../report/diff.ts");
  return differing.flatMap((file) => [
    ...(isStale(file) ? [`Stale: generating would change\n${unifiedDiff(file.shown, file.base, file.render)}`] : []),
    ...(isEdited(file) ? [`Edited: changed by hand\n${unifiedDiff(file.shown, file.base, file.disk)}`] : []),
  ]);
}

export function check(toolkit: Toolkit, cwd: string, flags: CheckFlags): Promise<Outcome> {
  return withProgress(async (onProgress) => {
    const { outputs, warnings } = await renderProject(locateProject(cwd, flags), toolkit, {
      set: flags.set,
      onProgress,
    });
    const plans = await planAll(outputs, { cwd, toolkit });
    const files = plans.flatMap((plan) => plan.files);
    const findings = [
      ...warnings,
      ...plans.flatMap((plan) => plan.warnings),
      ...files.flatMap((file) => findingsFor(file, flags.strict === true)),
    ];
    return {
      exitCode: exitCodeFor(findings),
      findings,
      isReview: true,
      text: [...(await diffsOf(files)), fileList(plans, "Checking", statusOf)].join("\n\n"),
      json: filesJson(plans, statusOf),
    };
  });
}
