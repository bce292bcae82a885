import { existsSync, readFileSync } from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";

export const bundleIn = (dist: string): string => join(dist, "cli.cjs");

/** V8 accepts only bytecode that the same version made. */
export const codeCacheIn = (dist: string): string => join(dist, `cli.v8-${process.versions.v8}.cache`);

/** Runs the bundled command line. The script that it returns can give its bytecode. */
export function runBundle(dist: string, cachedData?: Buffer): Script {
  const filename = bundleIn(dist);
  const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename, cachedData });
  script.runInThisContext()({}, Module.createRequire(filename), {}, filename, dist);
  return script;
}

/** Compiling is a large part of a run, so the build leaves bytecode for its own Node. Newer ones keep a cache themselves. */
export function launch(dist: string): void {
  if (existsSync(codeCacheIn(dist))) return void runBundle(dist, readFileSync(codeCacheIn(dist)));
  (Module as { enableCompileCache?: () => void }).enableCompileCache?.();
  Module.createRequire(bundleIn(dist))(bundleIn(dist));
}
