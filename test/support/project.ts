import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "../../lib/lazy-zod.ts";
import { app } from "../../generators/app/generator.ts";
import { toolkit as builtIn } from "./toolkit.ts";
import { check } from "../../lib/commands/check.ts";
import { generate } from "../../lib/commands/generate.ts";
import { failure } from "../../lib/commands/result.ts";
import { outputFile } from "../../lib/render/output-file.ts";
import { checkReport } from "../../lib/report/check.ts";
import { generateReport } from "../../lib/report/generate.ts";
import { folderWith, writeFiles } from "./folders.ts";

/** A generator that writes the files which its section spells out, so that a test of the engine shows all its input. */
const notes = {
  name: "notes",
  key: "notes",
  summary: "Files as given",
  schema: z.record(z.string(), z.string()),
  rules: [],
  questions: async () => {},
  model: (section) => section,
  declare: () => ({}),
  files: (model) => Object.entries(model).map(([path, content]) => outputFile(path, content)),
};

export const toolkit = { ...builtIn, generators: [app, notes] };

/** A project in a new folder. Its commands give their outcome, refusals included. */
export function project(files = {}, kit = toolkit) {
  const root = folderWith(files);
  const outcomeOf = async (command, report, flags) => {
    const outcome = await command(kit, root, flags).then(report, failure);
    const statuses = Object.fromEntries((outcome.json?.files ?? []).map(({ path, status }) => [path, status]));
    return { ...outcome, statuses, rules: outcome.findings.map((each) => each.rule) };
  };
  const self = {
    root,
    has: (path) => existsSync(join(root, path)),
    read: (path) => readFileSync(join(root, path), "utf8"),
    write: (more) => writeFiles(root, more),
    edit: (path, from, to) => self.write({ [path]: self.read(path).replace(from, to) }),
    remove: (path) => rmSync(join(root, path), { recursive: true }),
    describe: (wanted) => self.write({ "keelson.yaml": JSON.stringify({ name: "acme", notes: wanted }) }),
    generate: (flags = {}) => outcomeOf(generate, generateReport, flags),
    check: (flags = {}) => outcomeOf(check, checkReport, flags),
    /** Describes these files, and generates. */
    render: (wanted, flags) => {
      self.describe(wanted);
      return self.generate(flags);
    },
  };
  return self;
}

export async function generated(wanted, files) {
  const fresh = project(files);
  await fresh.render(wanted);
  return fresh;
}
