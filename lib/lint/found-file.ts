import { imbalanceIn } from "../formats/hcl-syntax.ts";
import { formatByContent, formatByName, mayBeHcl1, parseAs } from "../formats/parse.ts";
import type { Source } from "../formats/source.ts";
import type { DataFormat, Parsed, SyntaxProblem } from "../formats/tree.ts";
import type { FoundDocument } from "../rules/document.ts";

/** A file of the user's, parsed by its extension or else by its content. */
export interface FoundFile extends Parsed {
  /** Its path has forward slashes. */
  readonly source: Source;
  /** `text` for any other kind of file, and for one that did not parse. JSON counts as YAML. */
  readonly format: Exclude<DataFormat, "json"> | "text";
  /** Its first problem, if no program would read it either. */
  readonly fatalProblem: SyntaxProblem | undefined;
}

/** From the command line, such as `consulChart`. */
export type LintOptions = Readonly<Record<string, string | undefined>>;

/** Finds one generator's documents. It sees all the files, since one may say how to read another. */
export type Recogniser = (
  files: readonly FoundFile[],
  options: LintOptions,
) => readonly FoundDocument[] | Promise<readonly FoundDocument[]> | AsyncIterable<FoundDocument>;

/**
 * Helm, Jinja, ERB, nomad-pack and Terraform templates are not YAML or HCL until they are rendered.
 * A template inside a heredoc or a block of text, as jobs and Helm values often have, does not count.
 */
export function isTemplate(text: string, format: DataFormat): boolean {
  if (format === "yaml") {
    const structure = text.replace(/^( *)[\w.-]+: *[|>][+-]? *\n(\1 +\S.*\n| *\n)*/gm, "");
    return /^[ \t]*(- )*(\{\{|\{%|<%|%\{|\$\{)|^[^#"'\n]*:[ \t]+[^"'|>#\s]*(?<!\$)\{\{|\{\{-? *"|<%/m.test(structure);
  }
  const structure = text.replace(/<<-?([\w-]+)\n[^]*?(\n[ \t]*\1(?=\n)|$)/g, "");
  // A job's tags, such as "port=${NOMAD_PORT_http}", are ordinary strings.
  const unquoted = structure.replace(/"(?:[^"\\\n]|\\.)*"/g, '""');
  return (
    /^[ \t]*(\{\{|\{%|<%|%\{|\$\{)|\[\[-? ?(\.|(template|var|meta|if|range) )|^[^"\n]*\{\{/m.test(structure) ||
    /=[ \t]*(\{\{|<%|\$\{)/.test(unquoted)
  );
}

function mustParse(source: Source, format: DataFormat | undefined): boolean {
  // JSON with comments is too common to report.
  if (format === undefined || format === "json" || isTemplate(source.text, format)) return false;
  // HCL 1 allows more than Keelson can read, but never an open bracket.
  return format !== "hcl" || !mayBeHcl1(source.path) || imbalanceIn(source) !== undefined;
}

/** Most of a Helm chart is not worth parsing: its schema holds no configuration, and no YAML has a line that starts with {{. */
const holdsNoData = ({ path, text }: Source): boolean =>
  path.endsWith(".schema.json") || (formatByName(path) === "yaml" && /^\{\{/m.test(text));

export async function parseFound(source: Source): Promise<FoundFile> {
  const named = formatByName(source.path);
  const format = holdsNoData(source) ? undefined : (named ?? formatByContent(source.text));
  const { trees, problems } =
    format === undefined
      ? { trees: [], problems: [] }
      : await parseAs(format, source, { allowsHcl1: mayBeHcl1(source.path) });
  const [problem] = problems;
  const isFatal = problem !== undefined && problem.kind !== "limit" && mustParse(source, named);
  const isRead = format !== undefined && (trees.length > 0 || problem === undefined);
  return {
    source,
    trees,
    problems,
    format: !isRead ? "text" : format === "json" ? "yaml" : format,
    fatalProblem: isFatal ? problem : undefined,
  };
}

/** For a file in which no generator found a document. */
export function whyPassedOver({ source, format, problems: [problem] }: FoundFile): string {
  const named = formatByName(source.path);
  if (format !== "text")
    return `It is ${format.toUpperCase()}, but has too few of the keys that mark a kind which Keelson knows.`;
  if (named !== undefined && isTemplate(source.text, named)) return "It is a template. Render it, and lint the result.";
  if (named === undefined || problem === undefined) return "It is no script or configuration that Keelson knows.";
  return `It could not be read, at line ${problem.line}: ${problem.message}`;
}
