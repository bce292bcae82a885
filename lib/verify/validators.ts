import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Validator } from "../models/declaration.ts";

export interface Verdict {
  readonly validator: Validator;
  /** The program that ran, which for terraform may be tofu. */
  readonly program: string;
  readonly status: "passed" | "failed" | "not-installed";
  /** The failed command and what it printed. */
  readonly output?: string;
}

const standIns: Partial<Record<Validator["tool"], string>> = { terraform: "tofu" };
const timeLimit = 10 * 60 * 1000;

function execute(
  program: string,
  args: readonly string[],
  folder: string,
): Promise<Pick<Verdict, "status" | "output">> {
  const env = {
    ...process.env,
    CHECKPOINT_DISABLE: "1",
    TF_IN_AUTOMATION: "1",
    TF_INPUT: "0",
    TF_CLI_ARGS: "-no-color",
    TF_DATA_DIR: undefined,
    TF_WORKSPACE: undefined,
    // With no agent to reach, Nomad validates locally, and the user's cluster is never sent a job.
    NOMAD_ADDR: `unix://${join(folder, "no-agent")}`,
  };
  return new Promise((resolve) => {
    const child = execFile(
      program,
      args,
      { cwd: folder, env, timeout: timeLimit, maxBuffer: 64 * 1024 * 1024 },
      (error, stdout, stderr) => {
        if (error === null) return resolve({ status: "passed" });
        // A search of PATH ends in EACCES if it met a closed folder, or a folder with the program's name.
        if (error.code === "ENOENT" || error.code === "EACCES") return resolve({ status: "not-installed" });
        // helm template prints the whole chart before its complaint.
        const said = (stderr.trim() && stdout.length > 4000 ? stderr : stdout + stderr)
          .trim()
          .split("\n")
          .slice(-40)
          .join("\n");
        resolve({ status: "failed", output: `${[program, ...args].join(" ")}\n${said || error.message}` });
      },
    );
    child.stdin?.end();
  });
}

async function runOne(validator: Validator, program: string, folder: string): Promise<Verdict> {
  for (const args of validator.runs) {
    const result = await execute(program, args, folder);
    const standIn = standIns[validator.tool];
    if (result.status === "not-installed" && standIn !== undefined && program !== standIn)
      return runOne(validator, standIn, folder);
    if (result.status !== "passed") return { validator, program, ...result };
  }
  return { validator, program, status: "passed" };
}

/** Runs them in `folder`, a few at a time, and gives the verdicts in their order. */
export async function runValidators(
  validators: readonly Validator[],
  folder: string,
  onProgress: (activity: string) => void,
): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  const queue = validators.entries();
  const work = async (): Promise<void> => {
    for (const [index, validator] of queue) {
      onProgress(`[${index + 1}/${validators.length}] ${validator.tool} ${validator.subject}`);
      verdicts[index] = await runOne(validator, validator.tool, folder);
    }
  };
  await Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, work));
  return verdicts;
}
