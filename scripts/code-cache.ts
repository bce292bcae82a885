// V8 compiles a function when it is first called, so the bytecode is taken after some typical work.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { bundleIn, bytecodeIn, scriptOf, sealOf, runBundle } from "../cli/bundle.ts";
import type { Bundle, Work } from "../cli/bundle.ts";
import type { Engine } from "../cli/load-engine.ts";
import type * as program from "../cli/program.ts";

const [work, out] = process.argv.slice(2) as [Work, string];
const dist = resolve("dist");
const load = createRequire(bundleIn(dist, work));
const script = scriptOf(bundleIn(dist, work));
const bundle = script.runInThisContext() as Bundle;

const typical: Record<Work, () => Promise<unknown>> = {
  // A command would load the engine and set V8's flags, and the bytecode would then be tied to those.
  commands: () => runBundle<typeof program>(bundle, dist, load).run(["node", "keelson", "generate", "--help"]),
  async generate() {
    const engine = runBundle<Engine>(bundle, dist, load);
    const flags = { topology: resolve("examples/platform.yaml"), out };
    await engine.generateReport(await engine.generate(engine.lazyToolkit, process.cwd(), flags));
    engine.printOutcome(await engine.checkReport(await engine.check(engine.lazyToolkit, process.cwd(), flags)), {});
  },
  async lint() {
    const engine = runBundle<Engine>(bundle, dist, load);
    await (
      await engine.lintCommand()
    ).lint(await engine.lazyToolkit.generatorsFor(), out, { paths: ["."], options: {} });
  },
};

// Whether the work succeeds is for the tests to say, and they need the build.
await typical[work]().catch(() => {});
const bytecode = script.createCachedData();
const seal = sealOf(bytecode, readFileSync(bundleIn(dist, work)));
writeFileSync(bytecodeIn(dist, work), Buffer.concat([seal, bytecode]));
