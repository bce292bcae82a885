import type * as Bash from "unbash";
import type { Range, Source } from "./source.ts";

export interface Redirect {
  readonly operator: string;
  readonly target: string;
}

export interface HereDocument extends Range {
  /** Its text as the command reads it. */
  readonly source: Source;
}

/** A simple command, or a `[[ ]]` test. Quotes are read, and variables that hold one fixed value are filled in. */
export interface ShellCommand extends Range {
  readonly words: readonly string[];
  /** `NAME=value` for each variable that is set before its name. */
  readonly assignments: readonly string[];
  /** Its own, then those of the groups around it. */
  readonly redirects: readonly Redirect[];
  readonly hereDocument: HereDocument | undefined;
  /** All the commands of its pipeline, itself included. */
  readonly pipeline: readonly ShellCommand[];
  /** Its place in the pipeline, from 0. The commands of a group share one. */
  readonly stage: number;
  /** The nearest commands that decide whether it runs: those of an `if`, and those before an `&&` or `||`. */
  readonly conditions: readonly ShellCommand[];
  /** Whether it is in a branch of an `if`. */
  readonly isInBranch: boolean;
  /** The function that it is in. */
  readonly functionName: string | undefined;
}

export interface ShellScript {
  /** In the order in which they are written. The parser reads on past a mistake, and what is nested too deeply is left out. */
  readonly commands: readonly ShellCommand[];
}

type Surroundings = Pick<ShellCommand, "redirects" | "conditions" | "isInBranch" | "stage" | "functionName"> & {
  readonly pipeline?: ShellCommand[];
};

/** Keeps a long chain of && or elif from costing the square of its length. */
const mostConditions = 64;
/** Counted in nodes of the syntax tree, of which one level of a script takes several. */
const deepestNode = 256;
const declarers = new Set(["readonly", "export", "local", "declare"]);
const plainlyQuoted = /^(?:"[^"\\]*"|'[^']*')$/;
const variable = /\$\{(\w+)\}|\$(\w+)/g;

function guarded(around: Surroundings, conditions: readonly ShellCommand[]): Surroundings {
  if (conditions.length === 0) return around;
  return { ...around, conditions: around.conditions.concat(conditions.slice(-mostConditions)).slice(-mostConditions) };
}

class ScriptReader {
  readonly commands: ShellCommand[] = [];
  readonly #values = new Map<string, string | undefined>();
  #depth = 0;

  constructor(
    readonly source: Source,
    readonly forEachChild: typeof Bash.forEachChild,
  ) {}

  /** Returns the commands that it found below `node`. */
  read(node: Bash.SyntaxNode, around: Surroundings): ShellCommand[] {
    const first = this.commands.length;
    this.#visit(node, around);
    return this.commands.slice(first);
  }

  #visit(node: Bash.SyntaxNode, around: Surroundings): void {
    if (++this.#depth <= deepestNode) this.#enter(node, around);
    this.#depth--;
  }

  #enter(node: Bash.SyntaxNode, around: Surroundings): void {
    if (node.type === "Command") {
      this.#command(node, around);
    } else if (node.type === "TestCommand") {
      const words = this.#expand(this.source.text.slice(node.pos, node.end)).replace(/["']/g, "").split(/\s+/);
      this.#add(node, { words, assignments: [], redirects: [], hereDocument: undefined }, around);
    } else if (node.type === "Pipeline") {
      const pipeline: ShellCommand[] = [];
      node.commands.forEach((command, stage) => this.#visit(command, { ...around, pipeline, stage }));
    } else if (node.type === "AndOr") {
      const earlier: ShellCommand[] = [];
      for (const part of node.commands) earlier.push(...this.read(part, guarded(around, earlier)));
    } else if (node.type === "If") {
      const tests: ShellCommand[] = [];
      for (const branch of [node, ...node.elif]) {
        tests.push(...this.read(branch.clause, guarded(around, tests)));
        this.#visit(branch.then, { ...guarded(around, tests), isInBranch: true });
      }
      if (node.else) this.#visit(node.else, { ...guarded(around, tests), isInBranch: true });
    } else if (node.type === "Function") {
      this.#visit(node.body, { ...around, functionName: node.name.value });
    } else if (node.type === "Redirected") {
      this.#visit(node.command, { ...around, redirects: [...this.#redirects(node.redirects), ...around.redirects] });
    } else if (node.type !== "Script" || node.source === undefined) {
      // The positions inside escaped backticks are not positions in the file.
      this.forEachChild(node, (child) => this.#visit(child, around));
    }
  }

  #expand(text: string): string {
    if (!text.includes("$")) return text;
    return text.replace(
      variable,
      (whole, braced?: string, bare?: string) => this.#values.get(braced ?? bare ?? "") ?? whole,
    );
  }

  #textOf(word: Bash.Word | Bash.ArrayValue | Bash.Assignment): string {
    if (word.type === "Assignment") return `${word.name}=${this.#textOf(word.value)}`;
    if (word.type === "ArrayValue") return `(${word.elements.map((each) => this.#textOf(each)).join(" ")})`;
    const { text } = word;
    if (!/["'\\$]/.test(text)) return text;
    // The parser reads a word once more to give its value, and most need only lose their quotes.
    const value = plainlyQuoted.test(text) ? text.slice(1, -1) : word.value;
    return text.startsWith("'") ? value : this.#expand(value);
  }

  #note({ name, value: written }: Bash.Assignment): void {
    const text = this.#textOf(written).replace(/\$\{\w+:-([\w./:-]+)\}/, "$1");
    const value = /^[\w./:${}-]{1,200}$/.test(text) ? text : undefined;
    // A second, different assignment may be on another branch, so neither value is certain.
    this.#values.set(name, this.#values.has(name) && this.#values.get(name) !== value ? undefined : value);
  }

  #redirects(all: readonly Bash.Redirection[]): Redirect[] {
    return all.flatMap((each) =>
      each.type === "HereDoc" || !each.target ? [] : [{ operator: each.operator, target: this.#textOf(each.target) }],
    );
  }

  #hereDocument({ body, operator, delimiter }: Bash.HereDoc): HereDocument {
    let source = this.source.slice(body.pos, body.end);
    if (operator === "<<-") source = source.replace(/^\t+/gm, () => "");
    if (!delimiter?.quoted) source = source.replace(variable, ([found]) => this.#expand(found));
    return { ...this.source.range(body.pos, body.end), source };
  }

  #command(node: Bash.Command, around: Surroundings): void {
    const prefix = node.prefix.filter((each) => each.type === "Assignment");
    const hereDocument = node.redirects.find((each) => each.type === "HereDoc");
    const parts = {
      words: (node.name ? [node.name, ...node.args] : node.args).map((word) => this.#textOf(word)),
      assignments: prefix.map((each) => this.#textOf(each)),
      redirects: this.#redirects(node.redirects),
      hereDocument: hereDocument && this.#hereDocument(hereDocument),
    };
    this.#add(node, parts, around);
    const lasting = node.name === undefined ? prefix : declarers.has(node.name.value) ? node.args : [];
    for (const each of lasting) if (each.type === "Assignment") this.#note(each);
    if (hereDocument === undefined && !/[$<>]\(|`|\$\{[\s|]/.test(this.source.text.slice(node.pos, node.end))) return;
    // What a substitution prints goes to its command, and not to the pipeline or the file.
    const inside = { ...around, redirects: [], pipeline: undefined, stage: 0 };
    this.forEachChild(node, (child) => this.#visit(child, inside));
  }

  // The fields are spelt out, since spreading objects was a third of the time of reading a script.
  #add(
    node: Bash.SyntaxNode,
    own: Pick<ShellCommand, "words" | "assignments" | "redirects" | "hereDocument">,
    { pipeline = [], stage, conditions, isInBranch, functionName, redirects }: Surroundings,
  ): void {
    const { start, end } = this.source.range(node.pos, node.end);
    const command: ShellCommand = {
      start,
      end,
      words: own.words,
      assignments: own.assignments,
      redirects: own.redirects.concat(redirects),
      hereDocument: own.hereDocument,
      pipeline,
      stage,
      conditions,
      isInBranch,
      functionName,
    };
    pipeline.push(command);
    this.commands.push(command);
  }
}

export async function parseShell(source: Source): Promise<ShellScript> {
  const { parse, forEachChild } = await import("unbash");
  const top = { redirects: [], conditions: [], isInBranch: false, stage: 0, functionName: undefined };
  return { commands: new ScriptReader(source, forEachChild).read(parse(source.text), top) };
}
