import { realpathSync } from "node:fs";
import * as z from "../lib/lazy-zod.ts";
import { messageOf, Refusal, usageRefusal } from "../lib/errors.ts";
import { formatPath } from "../lib/formats/key-path.ts";
import type { ProjectFlags } from "../lib/project/locate-and-render.ts";
import { finding, inFile, nowhere } from "../lib/rules/finding.ts";
import { projectRules } from "../lib/rules/project-rules.ts";
import { topologyRules } from "../lib/rules/topology-rules.ts";
import { parseSource } from "../lib/topology/layer.ts";
import type { SettingsFile } from "../lib/topology/layer.ts";
import { schemaProblems, wordIssue } from "../lib/topology/schema-problems.ts";
import { textOfBytes, unreadable } from "../lib/topology/text-file.ts";

// JavaScript has no compiler to catch `dryrun`, which would write, so the options are checked as flags are.

const path = z.string().refine((text) => text !== "-", "The library does not read standard input.");
const [text, flag, list] = [z.string().optional(), z.boolean().optional(), z.array(z.string()).optional()];

export const renderOptions = z.strictObject({
  topology: z.union([path, z.looseObject({})]).optional(),
  cwd: text,
  env: text,
  set: list,
});
export const generateOptions = renderOptions.extend({
  out: text,
  dryRun: flag,
  force: flag,
  adopt: flag,
  restore: list,
});
export const checkOptions = renderOptions.extend({ out: text, strict: flag, base: text });
export const lintOptions = z.strictObject({
  paths: z.array(path).min(1),
  cwd: text,
  fix: flag,
  dryRun: flag,
  consulChart: text,
});

/** The options, with `cwd` as a process that was started there would see it. */
export function parsed<Options extends { cwd?: string | undefined }>(
  schema: z.ZodType<Options>,
  given: unknown,
): Options & { cwd: string } {
  const { data, error } = schema.safeParse(given, { error: wordIssue });
  if (error !== undefined) {
    const findings = schemaProblems(error.issues, schema, given).map((problem) => {
      const fix = problem.rule === topologyRules.unknownKey ? problem.fix : "See docs/api.md in the package.";
      const message = `The ${problem.path.length === 0 ? "options are" : `option ${formatPath(problem.path)} is`} wrong. ${problem.message}`;
      return finding(projectRules.usage, nowhere, message, { fix });
    });
    throw new Refusal(findings);
  }
  const { cwd = process.cwd() } = data;
  try {
    return { ...data, cwd: realpathSync(cwd) };
  } catch (cause) {
    throw unreadable(cause, cwd);
  }
}

const shownAs = "<topology>";

function sourceOf(topology: object): SettingsFile {
  let json: string;
  try {
    json = JSON.stringify(topology);
  } catch (error) {
    throw usageRefusal(
      `The topology is not plain data. ${messageOf(error).split("\n")[0]}.`,
      "Give what JSON can hold.",
    );
  }
  const source = parseSource(textOfBytes(Buffer.from(json), shownAs), shownAs);
  return { ...source, place: (at) => ({ ...inFile(shownAs), path: formatPath(at) }) };
}

export function locationOf(topology: object | string | undefined): Pick<ProjectFlags, "topology" | "source"> {
  return typeof topology === "object" ? { topology: undefined, source: sourceOf(topology) } : { topology };
}
