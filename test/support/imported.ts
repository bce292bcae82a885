import { parse } from "yaml";
import { toolkit } from "./toolkit.ts";
import { prepareImport } from "../../lib/commands/import.ts";
import { failure } from "../../lib/commands/result.ts";
import { initReport } from "../../lib/report/init.ts";
import { filesIn, folderWith } from "./folders.ts";

/** Imports the files unattended, into a project called acme. */
export async function imported(originals, set = []) {
  const [from, cwd] = [folderWith(originals), folderWith()];
  const request = { cwd, paths: [from], options: {}, flags: { set: ["name=acme", ...set] }, prompter: undefined };
  const outcome = await prepareImport(toolkit, request)
    .then((complete) => complete())
    .then(initReport, failure);
  const files = filesIn(cwd);
  const errors = outcome.findings.filter(({ severity }) => severity === "error");
  const changed = outcome.json?.differences?.map(({ key }) => key);
  return { cwd, outcome, files, errors, changed, topology: parse(files["keelson.yaml"] ?? "") };
}
