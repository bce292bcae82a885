import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const folders = ["api", "cli", "examples", "generators", "lib", "platforms", "scripts", "templates"];
const stampFile = "dist/build.sha256";

/** A digest of all that a build depends on. The bytecode depends on the version of Node. */
export function buildStamp(): string {
  const sources = folders
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const hash = createHash("sha256").update(process.version);
  for (const path of [...sources.toSorted(), "package.json", "package-lock.json", "tsconfig.json"].filter(existsSync))
    hash.update(`\0${path}\0`).update(readFileSync(path));
  return hash.digest("hex");
}

export const isBuilt = (stamp: string): boolean => existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp;

export const recordBuild = (stamp: string): void => writeFileSync(stampFile, stamp);
