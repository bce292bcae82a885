import type { Source } from "../formats/source.ts";
import { groupBy } from "../models/group-by.ts";
import type { Models, Report } from "../models/models.ts";
import type { BuiltDocument, Document, DocumentKind, Fault, FoundDocument } from "./document.ts";
import { finding, inFile } from "./finding.ts";
import type { Finding } from "./finding.ts";
import type { Company, Detector, Flag, Rule } from "./rule.ts";
import type { RuleText } from "./rule-text.ts";
import { isSilenced } from "./silencing.ts";

type DetectorOf<Of extends Detector["of"]> = Extract<Detector, { of: Of }> & { readonly rule: Rule };

function detectorsOf<Of extends Detector["of"]>(of: Of, rules: readonly Rule[]): DetectorOf<Of>[] {
  const found: Detector[] = [];
  for (const rule of rules)
    for (const detector of rule.detectors ?? []) if (detector.of === of) found.push(Object.assign({ rule }, detector));
  return found as DetectorOf<Of>[];
}

const reporting =
  (rule: Rule, report: Report): Flag =>
  (path, message, detail) =>
    report(rule, path, message, detail);

function noCompany(): never {
  throw new TypeError("A rule about a kind that is judged alone cannot ask for other documents");
}

/** Runs rules over documents that are judged together. It is the same for those that are built and those that are found. */
export class Runner {
  readonly #detectors: ReadonlyMap<DocumentKind, readonly DetectorOf<"document">[]>;
  readonly #company: Omit<Company, "file">;

  constructor(rules: readonly Rule[], documents: readonly Document[] = [], files: readonly Source[] = []) {
    this.#detectors = groupBy(detectorsOf("document", rules), ({ kind }) => kind);
    const byKind = groupBy(documents, ({ kind }) => kind);
    const data = new Map([...byKind].map(([kind, own]) => [kind, own.map((document) => document.data)]));
    const searches = new Map<string, boolean>();
    const mentions = (pattern: RegExp): boolean => {
      const isFound = searches.get(String(pattern)) ?? files.some(({ text }) => pattern.test(text));
      searches.set(String(pattern), isFound);
      return isFound;
    };
    this.#company = { files, mentions, all: <Data>(kind: DocumentKind<Data>) => (data.get(kind) ?? []) as Data[] };
  }

  faultsIn(document: Document): Fault[] {
    const faults: Fault[] = [];
    const company = { ...this.#company, file: "file" in document ? document.file : undefined };
    if (document.kind.isJudgedAlone) company.all = noCompany;
    for (const { rule, run } of this.#detectors.get(document.kind) ?? []) {
      const flag: Flag = (path, message, detail) => void faults.push({ rule, path, message, ...detail });
      run(document.data as never, flag, company);
    }
    return document.weigh === undefined ? faults : faults.flatMap((fault) => document.weigh?.(fault) ?? []);
  }

  /** Reports each fault at the topology key that causes it. */
  reportBuilt(document: BuiltDocument, report: Report): void {
    for (const fault of this.faultsIn(document))
      if (!isIntended(fault.rule, document)) report(fault.rule, document.topologyKey(fault), fault.message, fault);
  }

  /** Each fault at its line, unless a comment silences it there. */
  findingsIn(document: FoundDocument): { readonly fault: Fault; readonly finding: Finding }[] {
    const { file } = document;
    return this.faultsIn(document).flatMap((fault) => {
      const range = document.range(fault.path);
      if (isSilenced(fault.rule, file.text, range.start)) return [];
      return { fault, finding: finding(fault.rule, inFile(file.path, file.lineOf(range)), fault.message, fault) };
    });
  }
}

export const isIntended = (rule: RuleText, { intended = [] }: BuiltDocument): boolean =>
  intended.some(({ id }) => id === rule.id);

/** One piece of work for each detector of these models, so that the caller can drop one that reads a broken section. */
export function modelChecks(
  rules: readonly Rule[],
  keys: readonly string[],
  models: Models,
  report: Report,
): (() => void)[] {
  const byKey = groupBy(detectorsOf("model", rules), ({ key }) => key);
  return keys
    .flatMap((key) => byKey.get(key) ?? [])
    .map(
      ({ rule, run, key }) =>
        (): void =>
          run(models[key as keyof Models] as never, reporting(rule, report), models),
    );
}

export function reportChanges(
  rules: readonly Rule[],
  key: string,
  before: unknown,
  after: unknown,
  report: Report,
): void {
  for (const { rule, run, key: own } of detectorsOf("change", rules))
    if (own === key) run(before as never, after as never, reporting(rule, report));
}
