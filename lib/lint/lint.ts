import { Source } from "../formats/source.ts";
import type { Edit } from "../formats/source.ts";
import type { Generator } from "../generator.ts";
import { rulesOf } from "../rules/catalogue.ts";
import type { FoundDocument } from "../rules/document.ts";
import { finding, inFile, ordered } from "../rules/finding.ts";
import type { Finding } from "../rules/finding.ts";
import { projectRules } from "../rules/project-rules.ts";
import { Runner } from "../rules/runner.ts";
import { isSilenced } from "../rules/silencing.ts";
import { parseFound, whyPassedOver } from "./found-file.ts";
import type { FoundFile, LintOptions } from "./found-file.ts";
import { editsFor } from "./mending.ts";

export interface SourceText {
  readonly path: string;
  readonly text: string;
  /** The first line with a byte that could not be decoded, and that `text` has lost. */
  readonly damagedLine?: number | undefined;
}

export interface PassedOver {
  readonly path: string;
  readonly reason: string;
}

export interface LintResult {
  readonly findings: readonly Finding[];
  /** For each finding that has one safe answer, the edits to its file. */
  readonly edits: ReadonlyMap<Finding, readonly Edit[]>;
  readonly sources: readonly Source[];
  readonly checked: readonly { readonly path: string; readonly kind: string }[];
  readonly passedOver: readonly string[];
  readonly reasons: readonly PassedOver[];
}

export function syntaxFindings({ source, fatalProblem }: FoundFile): Finding[] {
  if (fatalProblem === undefined) return [];
  const { line, message } = fatalProblem;
  const offset = source.text.split("\n", line).join("\n").length;
  if (isSilenced(projectRules.unparsable, source.text, offset)) return [];
  return [finding(projectRules.unparsable, inFile(source.path, line), message)];
}

export interface Recognised {
  readonly files: readonly FoundFile[];
  readonly documents: readonly FoundDocument[];
}

async function parseAll(texts: readonly SourceText[]): Promise<FoundFile[]> {
  const files: FoundFile[] = [];
  for (const { path, text } of texts) files.push(await parseFound(new Source(path, text)));
  return files;
}

async function* documentsIn(
  files: readonly FoundFile[],
  generators: readonly Generator[],
  options: LintOptions,
): AsyncIterable<FoundDocument> {
  for (const generator of generators) {
    const { recognise } = (await generator.recogniser?.()) ?? {};
    yield* (await recognise?.(files, options)) ?? [];
  }
}

export async function recogniseTexts(
  texts: readonly SourceText[],
  generators: readonly Generator[],
  options: LintOptions = {},
): Promise<Recognised> {
  const files = await parseAll(texts);
  const documents: FoundDocument[] = [];
  for await (const document of documentsIn(files, generators, options)) documents.push(document);
  return { files, documents };
}

export async function lintTexts(
  texts: readonly SourceText[],
  generators: readonly Generator[],
  options: LintOptions = {},
): Promise<LintResult> {
  const files = await parseAll(texts);
  const sources = files.map(({ source }) => source);
  const edits = new Map<Finding, readonly Edit[]>();
  const found: Finding[] = [];
  const judge = (document: FoundDocument, runner: Runner): void => {
    for (const { fault, finding: each } of runner.findingsIn(document)) {
      const mending = editsFor(fault, document);
      if (mending !== undefined) edits.set(each, mending);
      found.push(each);
    }
  };

  const rules = rulesOf(generators);
  const alone = new Runner(rules, [], sources);
  const kept: FoundDocument[] = [];
  const kinds = new Map<string, string>();
  for await (const document of documentsIn(files, generators, options)) {
    const { file, kind, label = kind.name } = document;
    if (!kinds.has(file.path)) kinds.set(file.path, label);
    if (kind.isJudgedAlone) judge(document, alone);
    else kept.push(document);
  }
  const together = new Runner(rules, kept, sources);
  for (const document of kept) judge(document, together);

  for (const { source, fatalProblem } of files) if (fatalProblem) kinds.set(source.path, "unparsable");
  const unknown = files.filter(({ source }) => !kinds.has(source.path));
  return {
    findings: ordered([...files.flatMap(syntaxFindings), ...found]),
    edits,
    sources,
    checked: sources.flatMap(({ path }) => (kinds.has(path) ? [{ path, kind: kinds.get(path) ?? "" }] : [])),
    passedOver: unknown.map(({ source }) => source.path),
    reasons: unknown.map((file) => ({ path: file.source.path, reason: whyPassedOver(file) })),
  };
}
