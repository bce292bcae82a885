import { findingsBeforeWriting } from "../plan/findings.ts";
import type { Plan } from "../plan/plan.ts";
import { locateAndRender } from "../project/locate-and-render.ts";
import type { ProjectFlags } from "../project/locate-and-render.ts";
import type { LazyToolkit } from "../toolkit.ts";
import { planAll } from "../write/write.ts";
import { resultOf } from "./result.ts";
import type { Result } from "./result.ts";

export interface CheckFlags extends ProjectFlags {
  readonly strict?: boolean;
  /** A git commit. Harmful changes are counted from there, and not from the last run. */
  readonly base?: string;
}

export interface Checked extends Result {
  readonly plans: readonly Plan[];
}

export async function check(toolkit: LazyToolkit, cwd: string, flags: CheckFlags): Promise<Checked> {
  const { strict = false } = flags;
  const earlierTopology =
    flags.base === undefined ? undefined : (await import("../plan/git-base.ts")).topologiesAt(flags.base, cwd);
  const { outputs, warnings } = await locateAndRender(toolkit, cwd, flags);
  const plans = await planAll(outputs, { cwd, toolkit, earlierTopology });
  const findings = [
    ...warnings,
    ...plans.flatMap((plan) => plan.warnings),
    ...plans.flatMap((plan) => plan.files).flatMap((file) => findingsBeforeWriting(file, strict)),
  ];
  return { ...resultOf(findings), plans };
}
