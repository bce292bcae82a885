import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "../lazy-zod.ts";
import { messageOf, Refusal } from "../errors.ts";
import { jsonText } from "../render/json.ts";
import { finding, inFile } from "../rules/finding.ts";
import { projectRules } from "../rules/project-rules.ts";
import { byName } from "../topology/fields.ts";
import { formatPath, isMapping } from "../formats/key-path.ts";
import type { Mapping } from "../formats/key-path.ts";
import { schemaProblems, wordIssue } from "../topology/schema-problems.ts";
import { readTextFile } from "../topology/text-file.ts";

export const yoRcName = ".yo-rc.json";
const ownKey = "generator-keelson";

const path = z
  .string()
  .min(1)
  .overwrite((text) => text.replaceAll("\\", "/"));
const location = { topology: path, out: path };
// Loose, because Yeoman and composing generators may store their own keys beside ours.
const settingsSchema = z.looseObject({ ...location, environments: byName(z.strictObject(location)) }).partial();

export type ProjectSettings = z.infer<typeof settingsSchema>;

function readAll(root: string): Mapping {
  const file = join(root, yoRcName);
  const text = existsSync(file) ? readTextFile(file, yoRcName) : "";
  let problem = "It must hold a JSON object.";
  try {
    const data: unknown = JSON.parse(text.trim() || "{}");
    if (isMapping(data)) return data;
  } catch (error) {
    problem = `It is not valid JSON: ${messageOf(error)}.`;
  }
  throw new Refusal([finding(projectRules.settings, inFile(yoRcName), problem)]);
}

export function readSettings(root: string): ProjectSettings {
  const written = readAll(root)[ownKey] ?? {};
  const result = settingsSchema.safeParse(written, { error: wordIssue });
  if (result.success) return result.data;
  throw new Refusal(
    schemaProblems(result.error.issues, settingsSchema, written).map((problem) =>
      finding(
        projectRules.settings,
        { ...inFile(yoRcName), path: formatPath([ownKey, ...problem.path]) },
        problem.message,
      ),
    ),
  );
}

/** The file's next text, with every other generator's keys kept. Undefined if it already says this. */
export function settingsText(root: string, settings: ProjectSettings): string | undefined {
  const all = readAll(root);
  return JSON.stringify(all[ownKey]) === JSON.stringify(settings)
    ? undefined
    : jsonText({ ...all, [ownKey]: settings });
}
