import { posix } from "node:path";
import { Refusal } from "../../lib/errors.ts";
import type { LintRun } from "../../lib/lint/linter.ts";
import { groupBy } from "../../lib/models/group-by.ts";
import { overlay } from "../../lib/render/commented.ts";
import { finding, nowhere } from "../../lib/rules/finding.ts";
import { projectRules } from "../../lib/rules/project-rules.ts";
import { valueAt } from "../../lib/topology/key-path.ts";
import type { Fault, Reading } from "./fault.ts";
import { keyFaults } from "./key-faults.ts";
import { lintEntry } from "./lint-entries.ts";
import { findValues } from "./lint-recognise.ts";
import type { FoundValues } from "./lint-recognise.ts";
import { rules } from "./rules.ts";
import { chartVersions } from "./schema.ts";
import type { ChartVersion } from "./schema.ts";
import { valueFaults } from "./value-faults.ts";

/** Any release of a supported line is checked against that line's newest. */
function askedVersion(asked: string | undefined): ChartVersion | undefined {
  if (asked === undefined) return undefined;
  const line = /^v?(\d+\.\d+)(\.\d+)?$/.exec(asked)?.[1];
  const version = chartVersions.find((each) => each.startsWith(`${line}.`));
  if (version !== undefined) return version;
  const fix = `Use one of: ${chartVersions.join(", ")}.`;
  throw new Refusal([
    finding(projectRules.usage, nowhere, `Keelson does not know the keys of chart ${asked}.`, { fix }),
  ]);
}

/** The version in a comment such as the one that heads a generated file. */
function statedVersion({ file }: FoundValues): ChartVersion | undefined {
  const stated = /^#.*\bconsul chart (\d+\.\d+\.\d+)/i.exec(file.text)?.[1];
  return chartVersions.find((version) => version === stated);
}

/** The newest chart among those that read the most of these keys. */
function likeliestVersion({ own }: FoundValues): ChartVersion {
  const misses = chartVersions.map((version) => keyFaults(own, { version, hasPlaceholders: true }).length);
  return chartVersions[misses.indexOf(Math.min(...misses))] ?? chartVersions[0];
}

const pathOf = ({ file }: FoundValues): string => file.path.replaceAll("\\", "/");
const isBase = (found: FoundValues): boolean => /^(values|common|base)\.ya?ml$/.test(posix.basename(pathOf(found)));

/** Whether the fault goes once the file is laid over its folder's base file, or the base under one of the others. */
function isMendedByLayer(
  fault: Fault,
  found: FoundValues,
  neighbours: readonly FoundValues[],
  reading: Reading,
): boolean {
  return neighbours.some((other) => {
    if (isBase(found) === isBase(other)) return false;
    const [base, layer] = isBase(found) ? [found, other] : [other, found];
    const left = valueFaults(overlay(base.effective, layer.effective), reading);
    return !left.some((each) => each.message === fault.message);
  });
}

/** Whether a key that is wrong may yet do no harm. */
function mayBeHarmless({ rule, path, fix }: Fault, { own }: FoundValues): boolean {
  const name = path.join(".");
  // At the top it may hold an anchor, or serve a parent chart.
  if (rule === rules.unknownKey) return path.length === 1 && fix === undefined;
  // What this asks for is now always on.
  if (rule === rules.retiredKey) return name === "controller";
  // Most templates read below a key only while their feature is on.
  return valueAt(own, path) === null && !/^(\w+|global\.\w+|global\.acls\.(replication|bootstrap)Token)$/.test(name);
}

function gradedValueFault(fault: Fault, { effective }: FoundValues, isVersionGiven: boolean): Fault {
  const unset = [fault.path, ...(fault.others ?? [])].filter((path) => valueAt(effective, path) === undefined);
  const assuming = (what: string): Fault => ({
    ...fault,
    severity: "warning",
    message: `${fault.message} This assumes ${what}.`,
  });
  if (unset.length > 0)
    return assuming(`that no other layer of values sets ${unset.map((path) => path.join(".")).join(" or ")}`);
  if (fault.rule === rules.gatewayApiCrds && !isVersionGiven)
    return assuming("that version, which --consul-chart can change");
  // Two servers do run.
  return fault.path.join(".") === "server.replicas" ? { ...fault, severity: "warning" } : fault;
}

function lintValues(
  run: LintRun,
  found: FoundValues,
  neighbours: readonly FoundValues[],
  asked: ChartVersion | undefined,
): void {
  const reading = { version: asked ?? likeliestVersion(found), hasPlaceholders: true };
  const faults = [
    ...keyFaults(found.own, reading).map((fault): Fault =>
      mayBeHarmless(fault, found) ? { ...fault, severity: "warning" } : fault,
    ),
    ...valueFaults(found.effective, reading)
      .filter((fault) => !isMendedByLayer(fault, found, neighbours, reading))
      .map((fault) => gradedValueFault(fault, found, asked !== undefined)),
  ];
  run.claim(found.file, "Consul Helm values");
  for (const { rule, path, message, fix, severity } of faults)
    run.report(rule, found.file, found.line(path), message, { fix, severity });
}

/** The defaults in a copy of the chart itself suit that copy, whatever its version. */
function isChartsOwn(found: FoundValues, paths: ReadonlySet<string>): boolean {
  const [folder, name] = [posix.dirname(pathOf(found)), posix.basename(pathOf(found))];
  return !found.isNested && name === "values.yaml" && paths.has(posix.join(folder, "Chart.yaml"));
}

export function lint(run: LintRun): void {
  const asked = askedVersion(run.options.consulChart);
  const found = run.files.flatMap((file) => {
    if (file.format !== "yaml") return [];
    for (const tree of file.trees) lintEntry(run, file, tree);
    return file.trees.flatMap((tree) => findValues(file, tree));
  });
  const paths = new Set(run.files.map((file) => posix.normalize(file.path.replaceAll("\\", "/"))));
  const judged = found.filter((each) => !isChartsOwn(each, paths));
  for (const neighbours of groupBy(judged, (each) => posix.dirname(pathOf(each))).values())
    for (const values of neighbours) lintValues(run, values, neighbours, asked ?? statedVersion(values));
}
