import { layoutOf } from "../formats/layout.ts";
import { formatByContent, parseAs } from "../formats/parse.ts";
import { withPlaceholders } from "../formats/placeholders.ts";
import { parseShell } from "../formats/shell.ts";
import { applyEdits, sharedIndent, Source } from "../formats/source.ts";
import type { Range } from "../formats/source.ts";
import type { DataFormat, Parsed } from "../formats/tree.ts";
import { yamlData } from "../formats/yaml.ts";
import { groupBy } from "../models/group-by.ts";
import { tidyHcl } from "../render/tidy-hcl.ts";
import { mergeLines } from "./lines.ts";
import { mergeContainers } from "./members.ts";
import type { Container } from "./members.ts";
import { rowsOf } from "./rows.ts";
import type { Written } from "./rows.ts";
import { allVersions, mapVersions, obvious } from "./versions.ts";
import type { Pass, Versions } from "./versions.ts";

interface Reading {
  readonly format: DataFormat;
  /** Text inside another file may hold a template's actions, and may be for a program that reads HCL 1. */
  readonly isEmbedded: boolean;
}

function parse(text: string, { format, isEmbedded }: Reading): Promise<Parsed> {
  const source = new Source("", text);
  return parseAs(format, isEmbedded ? withPlaceholders(source) : source, { allowsHcl1: isEmbedded });
}

function rootOf(text: string, { trees: [tree, second] }: Parsed): Container | undefined {
  const layout = tree && !second ? layoutOf(text, tree.root, { start: 0, end: text.length }) : undefined;
  return tree && layout && { node: tree.root, layout };
}

/** Each keeps the `---` above it. Comments that stand alone between two go with the document after them. */
function documentsIn(stream: string): Written[] {
  const documents: Written[] = [];
  let text = "";
  for (const part of stream.split(/^(?=---(?:\s))/m)) {
    const [data] = yamlData((text += part));
    if (data === undefined) continue;
    documents.push({ member: { key: undefined, value: { data } }, text });
    text = "";
  }
  return text === "" ? documents : [...documents, { member: { key: "", value: { data: text } }, text }];
}

async function mergeStream(texts: Versions, reading: Reading, pass: Pass): Promise<string> {
  const documents = mapVersions(texts, documentsIn);
  if (Object.values(documents).every(({ length }) => length <= 1)) return mergeLines(texts, pass);
  const merged: string[] = [];
  for (const { base, yours, generated } of rowsOf(documents, pass).kept) {
    const both = yours && generated && { base: base?.text ?? "", yours: yours.text, generated: generated.text };
    merged.push(both ? await mergeData(both, reading, pass) : ((yours ?? generated)?.text ?? ""));
  }
  return merged.map((text, index) => (index === 0 || /^---\s/m.test(text) ? text : `---\n${text}`)).join("");
}

async function mergeParsed(texts: Versions, parsed: Versions<Parsed>, reading: Reading, pass: Pass): Promise<string> {
  const counts = Object.values(parsed).map(({ trees }) => trees.length);
  if (Math.min(...counts) > 0 && Math.max(...counts) > 1) return mergeStream(texts, reading, pass);
  const [base, yours] = [rootOf(texts.base, parsed.base), rootOf(texts.yours, parsed.yours)];
  const generated = rootOf(texts.generated, parsed.generated);
  if (!yours || yours.node.kind !== generated?.node.kind || (!base && texts.base !== ""))
    return mergeLines(texts, pass);
  return mergeContainers(
    { base, yours, generated },
    {
      format: reading.format,
      texts,
      pass,
      repeatsKeys: parsed.yours.problems.length > 0,
      mergeEmbedded: (lines) => mergeEmbedded(lines, pass),
    },
  );
}

interface Attempt {
  readonly merged: string;
  readonly isSound: Versions<boolean>;
}

/** A function of its own, so that the three trees are let go before the result is parsed. */
async function parseAndMerge(texts: Versions, reading: Reading, pass: Pass): Promise<Attempt> {
  const parsed = await allVersions(mapVersions(texts, (text) => parse(text, reading)));
  const merged = await mergeParsed(texts, parsed, reading, pass);
  return { merged, isSound: mapVersions(parsed, ({ problems }) => problems.length === 0) };
}

/** Merges by key where all three parse, and else by line. A result that parses worse than it should is a conflict. */
export async function mergeData(texts: Versions, reading: Reading, pass: Pass): Promise<string> {
  const settled = obvious(texts);
  if (settled !== undefined) return settled;
  const { merged, isSound } = await parseAndMerge(texts, reading, pass);
  // A chart's template never parses, and a template's `if` and `else` may both set a key.
  const mustParse = isSound.generated && (isSound.yours || !reading.isEmbedded);
  if (mustParse && (await parse(merged, reading)).problems.length > 0)
    return pass.hasConflicts && !isSound.yours ? merged : pass.conflict(texts.yours, merged);
  return reading.format === "hcl" && tidyHcl(texts.yours) === texts.yours ? tidyHcl(merged) : merged;
}

/** A script's here-documents, by their function and command. */
async function hereDocumentsIn(script: string): Promise<Map<string, Range[]>> {
  const { commands } = await parseShell(new Source("", script));
  const byName = groupBy(
    commands.filter(({ hereDocument }) => hereDocument !== undefined),
    ({ functionName, words, redirects }) => JSON.stringify([functionName, words, redirects]),
  );
  return new Map([...byName].map(([name, own]) => [name, own.flatMap(({ hereDocument }) => hereDocument ?? [])]));
}

/** Here-documents that go to one place are one document, in which a key may stand only once. */
async function repeatedKeysIn(script: string): Promise<number> {
  let count = 0;
  for (const ranges of (await hereDocumentsIn(script)).values()) {
    const text = ranges.map(({ start, end }) => script.slice(start, end)).join("");
    const format = ranges.length > 1 ? formatByContent(text) : undefined;
    const { problems = [] } = format === undefined ? {} : await parse(text, { format, isEmbedded: true });
    count += problems.filter(({ kind }) => kind === "duplicate").length;
  }
  return count;
}

async function loneHereDocumentsIn(script: string): Promise<Map<string, Range>> {
  const all = [...(await hereDocumentsIn(script))];
  return new Map(all.flatMap(([name, [only, second]]) => (only && !second ? [[name, only]] : [])));
}

/** The script merges by line, with one line standing in for each here-document, which merges by itself. */
async function mergeScript(texts: Versions, pass: Pass): Promise<string> {
  const scripts = await allVersions(
    mapVersions(texts, async (text) => ({ text, bodies: await loneHereDocumentsIn(text) })),
  );
  const shared = [...scripts.base.bodies.keys()].filter((name) =>
    Object.values(scripts).every(({ bodies }) => bodies.has(name)),
  );
  const standIn = (name: string): string => `\0${shared.indexOf(name)}\n`;
  const outlines = mapVersions(scripts, ({ text, bodies }) =>
    applyEdits(
      text,
      [...bodies].flatMap(([name, range]) => (shared.includes(name) ? [{ ...range, text: standIn(name) }] : [])),
    ),
  );
  let merged = mergeLines(outlines, pass);
  for (const name of shared) {
    const lines = mapVersions(scripts, ({ text, bodies }) =>
      text.slice(bodies.get(name)?.start, bodies.get(name)?.end),
    );
    const body = await mergeEmbedded(lines, pass);
    merged = merged.replaceAll(standIn(name), () => body);
  }
  const repeatsMore = (await repeatedKeysIn(merged)) > (await repeatedKeysIn(texts.yours));
  return repeatsMore ? pass.conflict(texts.yours, merged) : merged;
}

/** For text whose name does not say what it is. */
export function mergeByContent(texts: Versions, isEmbedded: boolean, pass: Pass): Promise<string> | string {
  if (texts.generated.startsWith("#!")) return obvious(texts) ?? mergeScript(texts, pass);
  const format = formatByContent(texts.generated);
  return format === undefined ? mergeLines(texts, pass) : mergeData(texts, { format, isEmbedded }, pass);
}

async function mergeEmbedded(lines: Versions, pass: Pass): Promise<string> {
  const texts = mapVersions(lines, (text) => new Source("", text).dedented().text);
  const merged = await mergeByContent(texts, true, pass);
  return merged === texts.yours ? lines.yours : merged.replace(/^(?=.)/gm, sharedIndent(lines.yours));
}
