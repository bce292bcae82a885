import type { Range, Source } from "../../../../lib/formats/source.ts";
import type { DocumentKind } from "../../../../lib/rules/document.ts";
import type { Role } from "../../model/index.ts";

export type Words = readonly string[];

/** A command of a script, or of a shell that the script starts. */
export interface Command extends Range {
  readonly words: Words;
  /** `NAME=value` for each variable that is set before its name. */
  readonly assignments: Words;
  /** The commands that decide whether it runs. */
  readonly conditions: readonly Words[];
  readonly isInBranch: boolean;
  readonly functionName: string | undefined;
  /** The commands of the next stages of its pipeline. */
  readonly pipedInto: readonly Words[];
  readonly hasPipefail: boolean;
  /** The text that it is given to print or pass on, where the script spells that out. */
  readonly text: Source | undefined;
  /** The files that its output ends up in, or that it copies to. */
  readonly writes: readonly { readonly path: string; readonly appends: boolean }[];
}

/** A script that installs or configures RKE2. A fault's path is the index of a command. */
export interface InstallScript {
  readonly commands: readonly Command[];
  readonly role: Role | undefined;
  /** Every mode that it gives the authentication file. */
  readonly authFileModes: readonly string[];
  isAuthFile(path: string): boolean;
}

export const installScript: DocumentKind<InstallScript> = { name: "RKE2 script", isJudgedAlone: true };

/** The words after one of these programs, which may stand behind `sudo` or a function of the script's own. */
export function argumentsOf(words: Words, ...programs: string[]): Words | undefined {
  if (words[0] === "echo" || words[0] === "printf") return undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    if (programs.includes(word.includes("/") ? word.slice(word.lastIndexOf("/") + 1) : word))
      return words.slice(index + 1);
  }
  return undefined;
}

export const runs = (words: Words, ...programs: string[]): boolean => argumentsOf(words, ...programs) !== undefined;

export const isOption = (word: string): boolean => word.startsWith("-");

export const shells = ["sh", "bash", "dash", "zsh"];
