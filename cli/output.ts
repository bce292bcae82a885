import { CommanderError } from "commander";
import type { Outcome } from "../lib/report/outcome.ts";
import { loadEngine } from "./load-engine.ts";

export interface OutputFlags {
  readonly json?: boolean;
}

export function report(outcome: Outcome, flags: OutputFlags): void {
  const { printOutcome } = loadEngine();
  process.exitCode = outcome.exitCode;
  printOutcome(outcome, flags);
}

export function reportFailure(error: unknown): void {
  const { failure, usageRefusal } = loadEngine();
  const usage = (message: string): unknown => {
    const [cause = "", remedy] = message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase()).split("\n");
    return usageRefusal(
      cause === "(outputHelp)" ? "No command was given." : cause.replace(/\.?$/, "."),
      remedy?.replace(/^\(|\)$/g, ""),
    );
  };
  // The flags may not have parsed, and --json promises an object on every exit.
  report(failure(error instanceof CommanderError ? usage(error.message) : error), {
    json: process.argv.includes("--json"),
  });
}

export function reportInterruption(): void {
  // The command may have ended, and had its say, while the signal waited.
  if (process.exitCode !== undefined) return;
  const { Interruption } = loadEngine();
  reportFailure(new Interruption());
  process.exit();
}

export function examples(commands: Readonly<Record<string, string>>): string {
  const width = Math.max(...Object.keys(commands).map((command) => command.length));
  return `\nExamples:\n${Object.entries(commands)
    .map(([command, purpose]) => `  ${command.padEnd(width)}  # ${purpose}`)
    .join("\n")}`;
}
