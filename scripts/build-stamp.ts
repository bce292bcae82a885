import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const sourceFolders = ["api", "cli", "examples", "generators", "lib", "platforms", "scripts", "templates"];
const stampFile = "node_modules/.cache/keelson/build.sha256";

function digestOf(folders: readonly string[], files: readonly string[] = []): string {
  const inFolders = folders
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const hash = createHash("sha256");
  for (const path of [...inFolders.toSorted(), ...files.filter(existsSync)])
    hash.update(`\0${path}\0`).update(readFileSync(path));
  return hash.digest("hex");
}

/** All that a build depends on. The bytecode depends on the version of Node. */
export const buildInputs = (): string =>
  `${process.version} ${digestOf(sourceFolders, ["package.json", "package-lock.json", "tsconfig.json"])}`;

const stampOf = (inputs: string): string => `${inputs} ${digestOf(["dist"])}`;

/** Whether dist/ is just as a build from these inputs left it. */
export const isBuilt = (inputs: string): boolean =>
  existsSync(stampFile) && readFileSync(stampFile, "utf8") === stampOf(inputs);

export function recordBuild(inputs: string): void {
  mkdirSync(dirname(stampFile), { recursive: true });
  writeFileSync(stampFile, stampOf(inputs));
}
