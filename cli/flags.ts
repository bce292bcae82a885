import type { Command } from "commander";

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const jsonFlag = ["--json", "print one JSON object"] as const;

/** The flags of every command that renders a project. */
export function withProjectFlags(command: Command): Command {
  return command
    .option("--topology <file>", "the topology, YAML or JSON (default: from .yo-rc.json, else keelson.yaml)")
    .option("--out <dir>", "the output folder (default: from .yo-rc.json, else .)")
    .option("--env <name>", "only this environment")
    .option("--set <path=value>", "override a key for this run; repeatable", collect)
    .option(...jsonFlag);
}
