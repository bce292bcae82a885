import { parseShell } from "../../../../lib/formats/shell.ts";
import type { ShellCommand } from "../../../../lib/formats/shell.ts";
import type { Source } from "../../../../lib/formats/source.ts";
import { argumentsOf, isOption, runs, shells } from "./kind.ts";
import type { Command, Words } from "./kind.ts";

const deepestShell = 3;
/** A pipeline holds every command of a group that is piped, so only this many are looked at from each. */
const mostPipedInto = 8;

/** Text from within a command. It keeps its own lines where it is written just so. */
function sourceOf(text: string, command: ShellCommand, file: Source): Source {
  const offset = file.text.slice(command.start, command.end).indexOf(text);
  if (offset === -1) return file.standIn(text, command);
  return file.slice(command.start + offset, command.start + offset + text.length);
}

function textOf(command: ShellCommand, file: Source): Source | undefined {
  const { words, hereDocument, redirects } = command;
  if (hereDocument !== undefined) return hereDocument.source;
  const [program, ...rest] = words[0] === "sudo" ? words.slice(1) : words;
  const hereString = redirects.find(({ operator }) => operator === "<<<")?.target;
  if (program !== "echo" && program !== "printf") return hereString ? sourceOf(hereString, command, file) : undefined;
  const text = rest.filter((word) => !/^-[neE]+$/.test(word)).join(" ");
  const readsEscapes = program === "printf" || /^-n?e/.test(rest[0] ?? "");
  return sourceOf(readsEscapes ? text.replaceAll("\\n", "\n") : text, command, file);
}

function writesOf({ words, redirects }: ShellCommand): Command["writes"] {
  if (redirects.length === 0 && !runs(words, "tee", "cp")) return [];
  const [tee = [], cp = []] = [argumentsOf(words, "tee"), argumentsOf(words, "cp")];
  const appends = tee.some((word) => /^(-[a-z]*a|--append)/.test(word));
  const keepsExisting = cp.some((word) => /^(-[a-z]*[nu]|--no-clobber|--update)/.test(word));
  return [
    ...redirects
      .filter(({ operator }) => /^&?>[>|]?$/.test(operator))
      .map(({ operator, target }) => ({ path: target, appends: operator.endsWith(">>") })),
    ...tee.filter((word) => !isOption(word)).map((path) => ({ path, appends })),
    ...(keepsExisting ? [] : cp.slice(1).slice(-1)).map((path) => ({ path, appends: false })),
  ];
}

/** What `ssh HOST COMMAND` or `sh -c COMMAND` runs. Empty if it runs its input, and undefined if this is neither. */
function shellArgument(words: Words): string | undefined {
  const ssh = argumentsOf(words, "ssh");
  if (ssh !== undefined) {
    const takesValue = (word = ""): boolean => /^-\w*[bBcDeEFiIJlLmoOpQRSwW]$/.test(word);
    const host = ssh.findIndex((word, index) => !isOption(word) && !takesValue(ssh[index - 1]));
    return ssh
      .slice(host + 1)
      .filter((word) => word !== "--")
      .join(" ");
  }
  const shell = argumentsOf(words, "su", ...shells);
  const option = shell?.findIndex((word) => /^-[a-z]*c$/.test(word)) ?? -1;
  return shell && (option === -1 ? "" : shell[option + 1]);
}

/** True for `-o pipefail`, false for `+o pipefail`, and undefined for neither. */
function pipefailIn(words: Words): boolean | undefined {
  const sign = /(?:^|[ ,])([-+])[a-zA-Z]{0,20}o[ ,]+pipefail\b/.exec(words.join(" "))?.[1];
  return sign === undefined ? undefined : sign === "-";
}

/** SHELL is a Dockerfile's way to set options. */
const setsPipefail = ({ words }: ShellCommand): boolean | undefined =>
  words[0] === "set" || words[0] === "SHELL" ? pipefailIn(words) : undefined;

function laterStages(commands: readonly ShellCommand[]): Map<ShellCommand, ShellCommand[]> {
  const later = new Map<ShellCommand, ShellCommand[]>();
  for (const pipeline of new Set(commands.map((command) => command.pipeline).filter(({ length }) => length > 1))) {
    let next = 0;
    for (const command of pipeline) {
      while ((pipeline[next]?.stage ?? Infinity) <= command.stage) next++;
      later.set(command, pipeline.slice(next, next + mostPipedInto));
    }
  }
  return later;
}

/** `outer` is the command that started this shell. */
async function commandsIn(source: Source, depth: number, outer?: Command): Promise<Command[]> {
  const { commands } = await parseShell(source);
  const { file } = source;
  const later = laterStages(commands);
  const [shebang = ""] = /^#!.*/.exec(source.text) ?? [];
  let hasPipefail = pipefailIn(outer?.words ?? [shebang]) ?? false;
  // A function runs when it is called, which may be after a later line.
  const everHasPipefail = commands.some(setsPipefail);
  const read = new Map<ShellCommand, Command[]>();
  for (const each of commands) {
    hasPipefail = setsPipefail(each) ?? hasPipefail;
    const command: Command = {
      start: each.start,
      end: each.end,
      words: each.words,
      assignments: each.assignments,
      conditions: (outer?.conditions ?? []).concat(each.conditions.map(({ words }) => words)),
      isInBranch: each.isInBranch || outer?.isInBranch === true,
      functionName: each.functionName ?? outer?.functionName,
      pipedInto: (later.get(each) ?? []).map(({ words }) => words),
      hasPipefail: hasPipefail || (each.functionName !== undefined && everHasPipefail),
      text: textOf(each, file) ?? (runs(each.words, "cat", "tee", "ssh", ...shells) ? outer?.text : undefined),
      writes: writesOf(each),
    };
    const inner = depth < deepestShell ? commandsStartedBy(command, each, file, depth) : undefined;
    read.set(each, inner === undefined ? [command] : [command, ...(await inner)]);
  }
  return commands.flatMap((each) => {
    const own = read.get(each) ?? [];
    const piped =
      later
        .get(each)
        ?.flatMap((next) => read.get(next) ?? [])
        .flatMap(({ writes }) => writes) ?? [];
    return piped.length === 0 ? own : own.map((command) => ({ ...command, writes: [...command.writes, ...piped] }));
  });
}

/** Undefined unless it starts a shell. */
function commandsStartedBy(
  command: Command,
  parsed: ShellCommand,
  file: Source,
  depth: number,
): Promise<Command[]> | undefined {
  const argument = shellArgument(command.words);
  if (argument === undefined) return undefined;
  if (argument !== "") return commandsIn(sourceOf(argument, parsed, file), depth + 1, command);
  return command.text && commandsIn(command.text, depth + 1, { ...command, text: undefined });
}

/** Jinja's, Go's and Terraform's tags are not shell. One that gives a value reads as a variable, and the rest go. */
const withoutTags = (source: Source): Source =>
  source.replace(/\{\{[^{}\n]*\}\}|\{%[^{}\n]*%\}|^[ \t]*%\{[^{}\n]*\}/gm, ([tag]) =>
    tag.startsWith("{{") ? `$_${/\w+/.exec(tag)?.[0] ?? ""}` : "",
  );

/** The commands of a script in order, with those that it hands to `ssh` or to another shell. */
export const readCommands = (source: Source): Promise<Command[]> => commandsIn(withoutTags(source), 0);
