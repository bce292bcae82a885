import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addCheck } from "./check.ts";
import { addCompletion } from "./completion.ts";
import { addDirectoryFlag } from "./directory.ts";
import { addExplain } from "./explain.ts";
import { addGenerate } from "./generate.ts";
import { addImport } from "./import.ts";
import { addInit } from "./init.ts";
import { addLint } from "./lint.ts";
import { examples, reportFailure, reportInterruption } from "./output.ts";
import { addPreset } from "./preset.ts";
import { addSchema } from "./schema.ts";
import { addVerify } from "./verify.ts";

const program = new Command("keelson")
  .description("Describe a platform once, and get a repository that is ready to deploy.")
  .version(manifest.version)
  .exitOverride()
  .configureOutput({ outputError: () => {} })
  .configureHelp({ showGlobalOptions: true })
  .addHelpText(
    "after",
    examples({
      "keelson init": "answer questions, then generate",
      "keelson init --yes --starter platform": "start from an example, with no questions",
      "keelson import ../infra": "take over a platform that already runs",
      "keelson generate": "after editing keelson.yaml",
      "keelson check": "in CI: is the output up to date?",
      "keelson lint infra/": "find known failures in existing files",
    }),
  );

addDirectoryFlag(program);
for (const add of [
  addInit,
  addImport,
  addGenerate,
  addCheck,
  addVerify,
  addLint,
  addExplain,
  addSchema,
  addPreset,
  addCompletion,
])
  add(program);

export async function run(argv: readonly string[]): Promise<void> {
  // A reader that has seen enough, such as `head`, is not a failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) =>
    process.exit(error.code === "EPIPE" ? process.exitCode : 3),
  );
  // Nobody may be reading the errors, and the exit code must still say what happened.
  process.stderr.on("error", () => {});
  // Writing is synchronous, so this runs before it or after it, and the exit handlers clean up.
  process.once("SIGINT", reportInterruption);

  await program.parseAsync(argv).catch((error: unknown) => {
    if (!(error instanceof CommanderError) || error.exitCode !== 0) reportFailure(error);
  });
}
