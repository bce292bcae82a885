import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { codeCacheIn, runBundle } from "../cli/bundle.ts";

// V8 compiles a function when it is first called, so the bytecode is taken after generating the reference platform.
const [dist, out] = [resolve("dist"), mkdtempSync(join(tmpdir(), "keelson-build-"))];
process.argv.splice(2, Infinity, "generate", "--topology", "examples/platform.yaml", "--out", out);
const script = runBundle(dist);
process.once("exit", () => {
  writeFileSync(codeCacheIn(dist), script.createCachedData());
  rmSync(out, { recursive: true });
  // Whether the example generates is for the tests to say, and they need the build.
  process.exitCode = 0;
});
