import type { Generator } from "../generator.ts";
import { lintTexts } from "../lint/lint.ts";
import { readSources } from "../lint/sources.ts";
import { exitCodeFor } from "../report/outcome.ts";
import type { Outcome } from "../report/outcome.ts";
import { sarif } from "../report/sarif.ts";
import { counted } from "../report/style.ts";
import { allRules } from "../rules/catalogue.ts";

export interface LintRequest {
  readonly paths: readonly string[];
  /** For the generators' linters. */
  readonly options: Readonly<Record<string, string | undefined>>;
  /** Keelson's version, if the report is to be SARIF. */
  readonly sarifVersion?: string;
}

export async function lint(
  generators: readonly Generator[],
  cwd: string,
  { paths, options, sarifVersion }: LintRequest,
): Promise<Outcome> {
  const { texts, unread } = await readSources(paths, cwd);
  const { findings, checked, passedOver: unclaimed } = await lintTexts(texts, generators, options);
  const exitCode = exitCodeFor(findings);
  if (sarifVersion !== undefined)
    return {
      exitCode,
      findings: [],
      text: JSON.stringify(sarif(findings, allRules(generators), sarifVersion), undefined, 2),
    };

  const passedOver = [...unclaimed, ...unread];
  const errors = findings.filter((each) => each.severity === "error").length;
  const totals = `${counted(errors, "error")}, ${counted(findings.length - errors, "warning")}`;
  const summary = `${totals}. Checked ${counted(checked.length, "file")}, passed over ${passedOver.length}.`;
  return { exitCode, findings, isReview: true, summary, json: { checked, passedOver } };
}
