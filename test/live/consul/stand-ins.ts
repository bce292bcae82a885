import { delimiter } from "node:path";
import { folderWith } from "../../support/folders.ts";
import { programEnv } from "../../support/programs.ts";

/** A PATH on which each of these programs is a bash script. In it, `real` runs the program that it hides. */
export function pathWith(scripts) {
  const files = Object.entries(scripts).map(([name, body]) => [
    name,
    { mode: 0o755, content: `#!/usr/bin/env bash\nreal() { PATH=\${PATH#*:} ${name} "$@"; }\n${body}\n` },
  ]);
  return folderWith(Object.fromEntries(files)) + delimiter + programEnv.PATH;
}
