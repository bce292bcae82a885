/** One line of commands, joined over its continuations, with the variables that hold one fixed value filled in. */
export interface Statement {
  readonly line: number;
  readonly code: string;
  /** The conditions of the `if` blocks around it. */
  readonly conditions: readonly string[];
  /** The opening lines of the functions and `{ }` groups around it. */
  readonly groups: readonly string[];
  readonly hereDocument?: { readonly line: number; readonly text: string };
}

const assignment = /^\s*(?:(?:readonly|export|local|declare -r)\s+)?(\w+)=(.*)$/;
const hereDocumentStart = /(?<!<)<<-?\s*(["'\\]?)([A-Za-z_][\w-]*)/;
/** A here-document that one of these reads is more of the script. */
const shellReader = /(^|\s)(ssh|bash|sh)\s(?!.*\b(cat|tee)\b)/;

class Variables {
  readonly #values = new Map<string, string | undefined>();

  expand(text: string): string {
    return text.replace(
      /\$\{(\w+)\}|\$(\w+)/g,
      (whole, braced?: string, plain?: string) => this.#values.get(braced ?? plain ?? "") ?? whole,
    );
  }

  note(code: string): void {
    const [, name, written = ""] = assignment.exec(code) ?? [];
    if (name === undefined) return;
    const value = /^(["']?)([\w./:${}-]{1,200})\1$/.exec(written.trim().replace(/\$\{\w+:-([\w./:-]+)\}/, "$1"))?.[2];
    // A second, different assignment may be on another branch, so neither value is certain.
    this.#values.set(name, this.#values.has(name) && this.#values.get(name) !== value ? undefined : value);
  }
}

function trackConditions(code: string, open: string[]): string[] {
  for (const [, keyword] of code.matchAll(/(?:^|;)\s*(if|elif)\s/g)) {
    open.push(keyword === "elif" ? `${open.pop()} ${code}` : code);
  }
  const around = [...open];
  open.length = Math.max(0, open.length - (code.match(/(?:^|;)\s*fi\b/g)?.length ?? 0));
  return around;
}

/** As much of a shell script as lint needs. What it cannot follow stays as written, and so matches nothing. */
export function readScript(text: string): Statement[] {
  const lines = text.split("\n");
  const variables = new Variables();
  const open: string[] = [];
  let groups: readonly string[] = [];
  const statements: Statement[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = index + 1;
    let written = (lines[index] ?? "").replace(/(^|\s)#(\s.*|[^"']*)$|^\s*#.*/, "");
    while (/(\\|\|\|?|&&)$/.test(written) && index + 1 < lines.length && !hereDocumentStart.test(written)) {
      written = `${written.replace(/\\$/, "")} ${lines[++index]?.trim()}`;
    }
    const code = variables.expand(written).trim();
    variables.note(code);
    if (code.startsWith("}")) groups = groups.slice(0, -1);
    const statement = { line, code, conditions: trackConditions(code, open), groups };
    if (/(^|[\s)])\{$/.test(code)) groups = [...groups, code];
    const [, quote, delimiter] = hereDocumentStart.exec(code) ?? [];
    const end = delimiter ? lines.findIndex((each, at) => at > index && each.trim() === delimiter) : -1;
    if (end === -1 || shellReader.test(code)) {
      statements.push(statement);
      continue;
    }
    const body = lines
      .slice(index + 1, end)
      .join("\n")
      .replace(/^\t+/gm, "");
    statements.push({ ...statement, hereDocument: { line: index + 2, text: quote ? body : variables.expand(body) } });
    index = end;
  }
  return statements;
}
