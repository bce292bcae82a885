import type { Command } from "commander";
import type { CheckFlags } from "../lib/commands/check.ts";
import { withProjectFlags } from "./flags.ts";
import { loadEngine } from "./load-engine.ts";
import { examples, report } from "./output.ts";
import type { OutputFlags } from "./output.ts";

export function addCheck(program: Command): void {
  withProjectFlags(
    program.command("check").description("fail if the generated files are out of date or hold conflict markers"),
  )
    .option("--strict", "also fail on edited and deleted files")
    .option("--base <ref>", "also warn about changes since this git commit that could harm a running platform")
    .addHelpText(
      "after",
      examples({
        "keelson check": "report hand edits, but pass",
        "keelson check --strict": "fail on hand edits too",
        "keelson check --base origin/main": "on a pull request",
      }),
    )
    .action(async (flags: CheckFlags & OutputFlags) => {
      const { lazyToolkit, check, checkReport, withProgress } = loadEngine();
      const checked = await withProgress((onProgress) => check(lazyToolkit, process.cwd(), { ...flags, onProgress }));
      report(await checkReport(checked), flags);
    });
}
