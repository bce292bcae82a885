import { groupBy } from "../../../../lib/models/group-by.ts";
import { grantsWrite } from "../auth-file/kind.ts";
import { runs } from "./kind.ts";
import type { Command, InstallScript, Words } from "./kind.ts";

/** A command that replaces the authentication file's content. */
export interface AuthFileWrite {
  readonly index: number;
  /** Whether it would lose issuers: it writes none, or something else may have stored some. */
  readonly losesIssuers: boolean;
  /** Whether it may be skipped. */
  readonly isGuarded: boolean;
  /** Whether it is skipped when the file merely exists. */
  readonly isGuardedByExistence: boolean;
}

/** Whether the command has one of these operators of `test` before the authentication file. */
export const testsAuthFile = (words: Words, operator: RegExp, { isAuthFile }: InstallScript): boolean =>
  words.some((word, index) => operator.test(word) && isAuthFile(words[index + 1] ?? ""));

export function authFileWrites(script: InstallScript): AuthFileWrite[] {
  const { commands, isAuthFile, authFileModes } = script;
  const replacesFile = ({ writes }: Command): boolean =>
    writes.some(({ path, appends }) => !appends && isAuthFile(path));
  if (!commands.some(replacesFile)) return [];
  const hasOtherWriter = authFileModes.some((mode) => grantsWrite(mode, "group") || grantsWrite(mode, "others"));
  const testsExistence = (words: Words): boolean => testsAuthFile(words, /^-[ef]$/, script);
  const looksAtFile = (words: Words): boolean =>
    testsAuthFile(words, /^-[efs]$/, script) || (runs(words, "grep", "cmp", "diff") && words.some(isAuthFile));
  const exits = commands.filter(({ words }) => words[0] === "return" || words[0] === "exit");
  const calls = groupBy(commands, ({ words }) => words[0]);
  const isGuardedBy = (isGuard: (words: Words) => boolean): ((write: Command) => boolean) => {
    const isUnder = ({ conditions }: Command): boolean => conditions.some(isGuard);
    const earlyExit = exits.find(isUnder)?.start ?? Infinity;
    const guardedCalls = new Set([...calls].flatMap(([name, own]) => (name && own.some(isUnder) ? name : [])));
    return (write) => isUnder(write) || earlyExit < write.start || guardedCalls.has(write.functionName ?? "");
  };
  const [isGuarded, isGuardedByExistence] = [isGuardedBy(looksAtFile), isGuardedBy(testsExistence)];
  return commands.flatMap((command, index) => {
    if (!replacesFile(command)) return [];
    // In a pipeline, the write counts at the command that gives the text.
    const previous = commands[index - 1];
    if (command.text === undefined && previous?.pipedInto.includes(command.words)) return [];
    return {
      index,
      losesIssuers: hasOtherWriter || command.text?.text.includes("jwt: []") === true,
      isGuarded: command.isInBranch || isGuarded(command),
      isGuardedByExistence: isGuardedByExistence(command),
    };
  });
}
