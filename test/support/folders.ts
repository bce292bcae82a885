import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const packageRoot = fileURLToPath(new URL("../..", import.meta.url)).replace(/[/\\]$/, "");

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "keelson-test-")));
chmodSync(scratch, 0o755);
const removeScratch = () => rmSync(scratch, { recursive: true, force: true });
process.on("exit", removeScratch);
// This is how vitest ends a worker.
process.on("SIGTERM", () => process.exit());

/** A value is a file's text, or `{ content, mode }`. */
export function writeFiles(folder, files) {
  for (const [path, file] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), file.content ?? file, { mode: file.mode ?? 0o644 });
  }
  return folder;
}

/** A new folder that goes when the tests end. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch, "t"));
  chmodSync(folder, 0o755);
  return writeFiles(folder, files);
}

/** Every file below a folder, as path to text. */
export function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
    statSync(join(folder, path), { throwIfNoEntry: false })?.isFile(),
  );
  return Object.fromEntries(
    paths.toSorted().map((path) => [path.replaceAll("\\", "/"), readFileSync(join(folder, path), "utf8")]),
  );
}

export const example = (name) => readFileSync(join(packageRoot, "examples", `${name}.yaml`), "utf8");
export const fixture = (name) => readFileSync(join(packageRoot, "test/topologies", `${name}.yaml`), "utf8");
