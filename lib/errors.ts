import { finding, nowhere } from "./rules/finding.ts";
import type { Finding } from "./rules/finding.ts";
import { projectRules } from "./rules/project-rules.ts";

export const exitCodes = {
  done: 0,
  findings: 1,
  refused: 2,
  writeFailed: 3,
  bug: 4,
  interrupted: 130,
} as const;

/** An expected failure. Anything else that is thrown is a bug. */
export abstract class KeelsonError extends Error {
  abstract readonly exitCode: number;
  readonly findings: readonly Finding[];

  constructor(findings: readonly Finding[]) {
    super(findings.map((finding) => finding.message).join("\n"));
    this.findings = findings;
  }
}

/** The input cannot be used, and nothing was written. */
export class Refusal extends KeelsonError {
  readonly exitCode: number = exitCodes.refused;
}

/** The project is as it was, or the next run completes it. */
export class WriteFailure extends KeelsonError {
  readonly exitCode: number = exitCodes.writeFailed;
}

export class Interruption extends KeelsonError {
  readonly exitCode: number = exitCodes.interrupted;

  constructor() {
    super([finding(projectRules.interrupted, nowhere, "Stopped. Nothing was written.")]);
  }
}

/** Text that the target language cannot carry. The pipeline turns it into a refusal that names the key. */
export class UnquotableText extends Error {
  readonly text: string;

  constructor(text: string, reason: string) {
    super(reason);
    this.text = text;
  }
}

export function usageRefusal(message: string, fix?: string): Refusal {
  return new Refusal([finding(projectRules.usage, nowhere, message, { fix })]);
}

export function refuseOnErrors(findings: readonly Finding[]): void {
  if (findings.some((finding) => finding.severity === "error")) throw new Refusal(findings);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a failed system call, such as ENOENT. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && "syscall" in error && "code" in error ? String(error.code) : undefined;
}
