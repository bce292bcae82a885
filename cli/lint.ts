import { Option } from "commander";
import type { Command } from "commander";
import { consulChartFlag, jsonFlag } from "./flags.ts";
import { loadEngine } from "./load-engine.ts";
import { examples, report } from "./output.ts";
import type { OutputFlags } from "./output.ts";

interface LintFlags extends OutputFlags {
  readonly sarif?: boolean;
  readonly fix?: boolean;
  readonly dryRun?: boolean;
  readonly verbose?: boolean;
  readonly consulChart?: string;
}

export function addLint(program: Command): void {
  program
    .command("lint")
    .description("find known failures in any configuration files; needs no keelson.yaml")
    .argument("<path...>", "files, folders, or - for standard input")
    .option("--fix", "edit the files to correct each finding that has only one safe fix")
    .option("--dry-run", "with --fix: print the diff, and write nothing")
    .option("--verbose", "show what kind each file is, or why it was skipped")
    .option(...consulChartFlag)
    .option(...jsonFlag)
    .addOption(new Option("--sarif", "print SARIF 2.1.0").conflicts("json"))
    .addHelpText(
      "after",
      examples({
        "keelson lint .": "everything that git does not ignore",
        "keelson lint . --fix --dry-run": "preview the automatic fixes",
        "helm template site | keelson lint -": "a rendered chart",
        "keelson lint . --sarif > keelson.sarif": "for code scanning",
      }),
    )
    .action(async (paths: string[], flags: LintFlags) => {
      const { wholeToolkit, lintCommand } = loadEngine("lint");
      const { generators } = await wholeToolkit();
      const { lint, lintReport, sarifReport } = await lintCommand();
      const options = { consulChart: flags.consulChart };
      const linted = await lint(generators, process.cwd(), {
        paths,
        options,
        fix: flags.fix,
        dryRun: flags.dryRun,
      });
      report(
        flags.sarif
          ? sarifReport(linted, generators, program.version() ?? "")
          : await lintReport(linted, generators, flags.verbose),
        flags,
      );
    });
}
