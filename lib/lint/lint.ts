import type { Generator } from "../generator.ts";
import { finding, inFile, ordered } from "../rules/finding.ts";
import type { Finding } from "../rules/finding.ts";
import { projectRules } from "../rules/project-rules.ts";
import { silenceMarker } from "../rules/rule.ts";
import type { Rule } from "../rules/rule.ts";
import type { LintFile, LintRun } from "./linter.ts";
import { formatByContent, formatByName, parseAs } from "./parse.ts";

export interface SourceText {
  readonly path: string;
  readonly text: string;
}

export interface LintResult {
  readonly findings: readonly Finding[];
  readonly checked: readonly { readonly path: string; readonly kind: string }[];
  readonly passedOver: readonly string[];
}

const isComment = (line: string): boolean => /^\s*(#|\/\/)/.test(line);

/** A comment silences a rule on its own line, or on the first line of code below it. */
function isSilenced(rule: Rule, text: string, line: number): boolean {
  if (!text.includes(silenceMarker)) return false;
  const lines = text.split("\n").slice(0, line);
  const start = lines.slice(0, -1).findLastIndex((each) => !isComment(each)) + 1;
  return lines.slice(start).some((each) =>
    each
      .split(silenceMarker)[1]
      ?.split(/[\s,:]+/)
      .includes(rule.id),
  );
}

/** Helm, Jinja, ERB, nomad-pack and Terraform templates are not YAML or HCL until they are rendered. */
function isTemplate(text: string, isYaml: boolean): boolean {
  if (!isYaml)
    return /^\s*(\{\{|\{%|<%|%\{|\$\{)|=\s*(\{\{|<%|\$\{)|\[\[-? ?(\.|(template|var|meta|if|range) )|^[^"\n]*\{\{/m.test(
      text,
    );
  // A template inside a block of text, as Helm values often have, leaves the file YAML.
  const structure = text.replace(/^( *)[\w.-]+: *[|>][+-]? *\n(\1 +\S.*\n| *\n)*/gm, "");
  return /^\s*(- )*(\{\{|\{%|<%|%\{|\$\{)|^[^#"'\n]*:\s+[^"'|>#\s]*(?<!\$)\{\{|<%/m.test(structure);
}

/** Vault, Consul, Boundary and Nomad's agent read HCL 1, which allows much that the HCL 2 parser refuses. */
function mayBeHcl1({ path, text }: SourceText, message: string): boolean {
  const isBrokenInBoth = /Unclosed|Unterminated|multi-line string/.test(message) || /^<{7} /m.test(text);
  return /(?<!\.(nomad|tftest|pkr))\.hcl$/i.test(path) && !isBrokenInBoth;
}

async function parsed({
  path,
  text,
}: SourceText): Promise<{ file: LintFile; problem?: { line: number; message: string } }> {
  const asText: LintFile = { path, text, format: "text", trees: [] };
  const named = formatByName(path);
  const format = named ?? formatByContent(text);
  if (format === undefined) return { file: asText };
  const { trees, problems } = await parseAs(format, text, path);
  const [problem] = problems;
  if (problem === undefined) return { file: { path, text, format, trees } as LintFile };
  // JSON with comments is too common to report.
  const mustParse =
    named !== undefined &&
    problem.kind !== "limit" &&
    !path.endsWith(".json") &&
    !isTemplate(text, format === "yaml") &&
    !mayBeHcl1({ path, text }, problem.message);
  return { file: asText, problem: mustParse ? problem : undefined };
}

export async function lintTexts(
  sources: readonly SourceText[],
  generators: readonly Generator[],
  options: LintRun["options"] = {},
): Promise<LintResult> {
  const findings: Finding[] = [];
  const kinds = new Map<LintFile, string>();
  const files: LintFile[] = [];
  const run: LintRun = {
    files,
    options,
    claim: (file, kind) => void kinds.set(file, kinds.get(file) ?? kind),
    report: (rule, file, line, message, detail) => {
      if (!isSilenced(rule, file.text, line)) findings.push(finding(rule, inFile(file.path, line), message, detail));
    },
  };
  const broken = [];
  for (const source of sources) {
    const { file, problem } = await parsed(source);
    files.push(file);
    if (problem !== undefined) broken.push({ file, ...problem });
  }
  for (const generator of generators) await (await generator.lint?.())?.lint(run);
  // A linter that claims such a file has read it in a dialect of its own.
  for (const { file, line, message } of broken.filter((each) => !kinds.has(each.file))) {
    run.claim(file, "unparsable");
    run.report(projectRules.unparsable, file, line, message);
  }
  return {
    findings: ordered(findings),
    checked: files.flatMap((file) => (kinds.has(file) ? [{ path: file.path, kind: kinds.get(file) ?? "" }] : [])),
    passedOver: files.filter((file) => !kinds.has(file)).map((file) => file.path),
  };
}
