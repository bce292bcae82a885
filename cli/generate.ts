import type { Command } from "commander";
import type { GenerateFlags } from "../lib/commands/generate.ts";
import { withProjectFlags } from "./flags.ts";
import { loadEngine } from "./load-engine.ts";
import { examples, report } from "./output.ts";
import type { OutputFlags } from "./output.ts";

export function addGenerate(program: Command): void {
  withProjectFlags(program.command("generate").description("generate the files from keelson.yaml, keeping your edits"))
    .option("--dry-run", "print the diff and write nothing; exit as the real run would")
    .option("--force", "discard all your edits, and overwrite your own files at generated paths")
    .option("--restore <path...>", "discard edits to these files or folders only, and bring back deleted ones")
    .option("--adopt", "keep your own files at generated paths, and treat them as edits")
    .addHelpText(
      "after",
      examples({
        "keelson generate --dry-run": "see what would change",
        "keelson generate --restore terraform/main.tf": "discard the edits to one file",
        "keelson generate --topology t.yaml --out build": "use other paths",
      }),
    )
    .action(async (flags: GenerateFlags & OutputFlags) => {
      const { lazyToolkit, generate, generateReport, withProgress } = loadEngine();
      const generated = await withProgress((onProgress) =>
        generate(lazyToolkit, process.cwd(), { ...flags, onProgress }),
      );
      report(await generateReport(generated), flags);
    });
}
