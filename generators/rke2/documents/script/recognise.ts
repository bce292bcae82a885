import { posix } from "node:path";
import type { Range, Source } from "../../../../lib/formats/source.ts";
import type { FoundFile } from "../../../../lib/lint/found-file.ts";
import type { FoundDocument } from "../../../../lib/rules/document.ts";
import type { Role } from "../../model/index.ts";
import { authFileMode, mentionsAuthFile } from "../auth-file/kind.ts";
import { chartConfigsAmong } from "../chart-config/recognise.ts";
import { isConfigPath, looksLikeConfig } from "../config/find.ts";
import { embeddedYaml, isAuthFileData } from "../embedded.ts";
import type { Contents, FoundYaml } from "../embedded.ts";
import { registriesAmong } from "../registries/recognise.ts";
import { readCommands } from "./commands.ts";
import { argumentsOf, installScript, isOption, runs } from "./kind.ts";
import type { Command, InstallScript } from "./kind.ts";

export function isInstallScript({ source: { path, text }, format }: FoundFile): boolean {
  const name = posix.basename(path);
  const isShell = text.startsWith("#!")
    ? /^#!.*sh\b/.test(text)
    : /\.(ba)?sh$/i.test(name) || (format === "text" && /\.(ba)?sh\.\w+$|^[^.]*$/i.test(name));
  return isShell && (/get\.rke2\.io|INSTALL_RKE2_|\/etc\/rancher\/rke2\b/.test(text) || mentionsAuthFile(text));
}

/** Only an agent has keys that it does not take, so only that role needs to be recognised. */
export function roleByCommands(commands: readonly Command[]): Role | undefined {
  const namesRke2 = (word: string): boolean => /^(INSTALL_RKE2_TYPE=|rke2-)/.test(word);
  const roles = commands.flatMap(({ words, assignments }) => {
    if (!words.some(namesRke2) && !assignments.some(namesRke2)) return [];
    const startsUnit = words.some((word) => /^(enable|start|restart)$/.test(word));
    const naming = startsUnit
      ? /^(?:INSTALL_RKE2_TYPE=|rke2-)(agent|server|\$)/
      : /^INSTALL_RKE2_TYPE=(agent|server|\$)/;
    return [...assignments, ...words].flatMap((word) => naming.exec(word)?.[1] ?? []);
  });
  return roles.length > 0 && roles.every((role) => role === "agent") ? "agent" : undefined;
}

function modeByCommand({ words }: Command, isAuthFile: InstallScript["isAuthFile"]): string | undefined {
  if (!runs(words, "chmod", "install")) return undefined;
  const chmod = argumentsOf(words, "chmod");
  const isRecursive = chmod?.includes("-R") && chmod.some((word) => /^\/etc\/rancher\/?$/.test(word));
  if (!isRecursive && !words.some(isAuthFile)) return undefined;
  if (chmod !== undefined) return chmod.find((word) => !isOption(word));
  return /(?:^| )(?:-[a-zA-Z]{0,9}m ?|--mode[= ])(\S+)/.exec(argumentsOf(words, "install")?.join(" ") ?? "")?.[1];
}

/** By chmod, by install, or in a tmpfiles.d line. */
function modesBy(command: Command, isAuthFile: InstallScript["isAuthFile"]): { mode: string; range: Range }[] {
  const { text } = command;
  const mode = modeByCommand(command, isAuthFile);
  if (mode !== undefined) return [{ mode, range: command }];
  if (text === undefined) return [];
  return [...text.text.matchAll(/^[fzZC]\+?[ \t]+(\S+)[ \t]+([0-7]{3,4})\b/gm)].flatMap(
    ({ 0: line, 1: path = "", 2: digits = "", index }) =>
      isAuthFile(path) ? [{ mode: digits, range: text.range(index, index + line.length) }] : [],
  );
}

/** After any comments and lines that a variable fills. Help texts and remote scripts are then not parsed as YAML. */
const startsWithKey = /^(?:[ \t]*(?:(?:#|\$|%\{|---).*)?\n)*[ \t]*(?:[{?!&]|(?!Usage).*:\s)/;

function configsBy(command: Command): FoundYaml[] {
  const { words, text, writes, pipedInto, functionName } = command;
  if (writes.some(({ path }) => isConfigPath(path))) return embeddedYaml(text);
  if (writes.length > 0 || pipedInto.length > 0) return [];
  // Text with no destination is a function's output, which only its keys can identify, or else a message.
  if (words[0] !== "echo" && words[0] !== "printf")
    return text && startsWithKey.test(text.text)
      ? embeddedYaml(text).filter(({ values }) => looksLikeConfig(values))
      : [];
  return functionName !== undefined && text?.text.startsWith("server: ") ? embeddedYaml(text) : [];
}

/** It holds on to nothing else of the script. */
function modeDocument(mode: string, { start, end }: Range, file: Source): FoundDocument<string> {
  return { kind: authFileMode, data: mode, file, range: () => ({ start, end }) };
}

export async function scriptContents({ source: file }: FoundFile): Promise<Contents> {
  const commands = await readCommands(file);
  const role = roleByCommands(commands);
  const named = new Set(Array.from(file.text.matchAll(/authentication-config=(\/[\w./-]+)/g), ([, path]) => path));
  const isAuthFile = (path: string): boolean => named.has(path) || (!/\s/.test(path) && mentionsAuthFile(path));
  const modes = commands.flatMap((command) => modesBy(command, isAuthFile));
  const script: FoundDocument<InstallScript> = {
    kind: installScript,
    data: { commands, role, isAuthFile, authFileModes: modes.map(({ mode }) => mode) },
    file,
    range: ([index]) => commands[Number(index)] ?? file.range(0),
  };
  // A here-document for `ssh HOST 'cat >FILE'` belongs to both commands.
  const once = (all: FoundYaml[]): FoundYaml[] => [
    ...new Map(all.map((each) => [each.tree.root.start, each])).values(),
  ];
  const yamlWith = (sign: RegExp): FoundYaml[] =>
    once(commands.flatMap(({ text }) => (text && sign.test(text.text) ? embeddedYaml(text) : [])));
  return {
    documents: [
      script,
      ...registriesAmong(yamlWith(/mirrors:|configs:/)),
      ...chartConfigsAmong(yamlWith(/HelmChartConfig/)),
      ...modes.map(({ mode, range }) => modeDocument(mode, range, file)),
    ],
    configs: once(commands.flatMap(configsBy)).map((found) => ({ ...found, role })),
    authFiles: yamlWith(/AuthenticationConfiguration/).filter(isAuthFileData),
  };
}
