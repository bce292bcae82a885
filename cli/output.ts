import { CommanderError } from "commander";
import type { Outcome } from "../lib/report/outcome.ts";

// Everything here loads on demand, so that --help costs little more than starting Node.

export interface OutputFlags {
  readonly json?: boolean;
}

export async function report(outcome: Outcome, flags: OutputFlags): Promise<void> {
  const { printOutcome } = await import("../lib/report/outcome.ts");
  process.exitCode = outcome.exitCode;
  printOutcome(outcome, flags);
}

export async function reportFailure(error: unknown): Promise<void> {
  const [{ failure }, { usageRefusal }] = await Promise.all([
    import("../lib/report/outcome.ts"),
    import("../lib/errors.ts"),
  ]);
  const usage = (message: string): unknown => {
    const [cause = "", remedy] = message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase()).split("\n");
    return usageRefusal(
      cause === "(outputHelp)" ? "No command was given." : cause.replace(/\.?$/, "."),
      remedy?.replace(/^\(|\)$/g, ""),
    );
  };
  // The flags may not have parsed, and --json promises an object on every exit.
  await report(failure(error instanceof CommanderError ? usage(error.message) : error), {
    json: process.argv.includes("--json"),
  });
}

export async function reportInterruption(): Promise<void> {
  // The command may have ended, and had its say, while the signal waited.
  if (process.exitCode !== undefined) return;
  const { Interruption } = await import("../lib/errors.ts");
  await reportFailure(new Interruption());
  process.exit();
}

export function examples(commands: Readonly<Record<string, string>>): string {
  const width = Math.max(...Object.keys(commands).map((command) => command.length));
  return `\nExamples:\n${Object.entries(commands)
    .map(([command, purpose]) => `  ${command.padEnd(width)}  # ${purpose}`)
    .join("\n")}`;
}
