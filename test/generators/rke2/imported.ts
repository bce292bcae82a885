import { parse } from "yaml";
import { toolkit } from "../../support/toolkit.ts";
import { prepareImport } from "../../../lib/commands/import.ts";
import { failure } from "../../../lib/commands/result.ts";
import { initReport } from "../../../lib/report/init.ts";
import { filesIn, folderWith } from "../../support/folders.ts";

/** Imports the files, unattended if there is no prompter, into a project called acme. `written` has all but the originals. */
export async function imported(files, set = [], prompter = undefined) {
  const cwd = folderWith(Object.fromEntries(Object.entries(files).map(([path, text]) => [`old/${path}`, text])));
  const request = { cwd, paths: ["old"], options: {}, flags: { set: ["name=acme", ...set] }, prompter };
  const outcome = await prepareImport(toolkit, request)
    .then((complete) => complete())
    .then(initReport, failure);
  const written = Object.fromEntries(Object.entries(filesIn(cwd)).filter(([path]) => !path.startsWith("old/")));
  return { ...outcome, ...outcome.json, written, topology: parse(written["keelson.yaml"] ?? "") };
}
