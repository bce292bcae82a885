import { toolkit } from "./toolkit.ts";
import { lint } from "../../lib/commands/lint.ts";
import { filesIn, folderWith } from "./folders.ts";

/** The files after `lint --fix`. */
export async function mended(files) {
  const cwd = folderWith(files);
  await lint(toolkit.generators, cwd, { paths: ["."], options: {}, fix: true });
  return filesIn(cwd);
}
