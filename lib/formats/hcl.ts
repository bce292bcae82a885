import type { Node as SyntaxNode, Parser } from "web-tree-sitter";
import { blockBody, labelsOf } from "./hcl-block.ts";
import { asHcl2, hclParser, pieceEnds, syntaxOf, withoutPlainText } from "./hcl-syntax.ts";
import type { Mapping } from "./key-path.ts";
import type { Range, Source } from "./source.ts";
import { deepestNesting, itemOf, scalar, tooDeep, TreeBuilder, Unparsable } from "./tree.ts";
import type { Member, Node, Parsed } from "./tree.ts";

export interface HclReading {
  /** Boundary, Vault, Consul and Nomad's agent read HCL 1, which allows quoted keys and more commas. */
  readonly allowsHcl1?: boolean;
}

/** Top-level blocks whose labels are a name, which only one of them may have. */
const declarations = new Set(["resource", "data", "ephemeral", "variable", "output", "module"]);

const escapes: Record<string, string> = { n: "\n", r: "\r", t: "\t", '"': '"', "\\": "\\" };

function unquoted(text: string): string {
  if (!text.startsWith('"')) return text;
  return text
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|U(000[\da-f]{5})|(.))/gi, (whole, short?: string, long?: string, letter?: string) =>
      letter === undefined
        ? String.fromCodePoint(Number.parseInt(short ?? long ?? "", 16))
        : (escapes[letter] ?? whole),
    );
}

function stringIn(range: Range, text: string): Node {
  if (/^"[^$%]*\n/.test(text)) throw new Unparsable(range, "A quoted string must end on the line where it starts.");
  return scalar(range, unquoted(text));
}

const wholeString = /^"(?:[^"\\]|\\.)*"$/;
const keywords = new Map<string, unknown>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

/** Each question to a node is a call into WebAssembly, so whatever the text itself shows is read from there. */
class HclBuilder extends TreeBuilder {
  constructor(
    source: Source,
    readonly reading: HclReading,
  ) {
    super(source);
  }

  /** `pieces` are the parsed stretches of the file, in order. */
  root(pieces: Iterable<SyntaxNode>): Node {
    const data: Mapping = {};
    let members: Member[] = [];
    for (const piece of pieces) {
      const [top] = this.#partsOf(piece);
      if (top?.type === "object") return this.#object(top, 0);
      members = members.concat(this.#body(top, data, 0));
    }
    const declared = new Set<string>();
    for (const member of members.filter(({ key = "", labels }) => declarations.has(key) && labels?.length)) {
      const name = [member.key, ...(member.labels ?? [])].join(" ");
      if (declared.has(name)) this.complain(member, `${name} is declared twice.`, "duplicate");
      declared.add(name);
    }
    return { kind: "map", ...this.source.range(0, this.source.text.length), data, members };
  }

  #firstCharacter({ startIndex }: SyntaxNode): string {
    return this.source.text.charAt(startIndex);
  }

  /** Without comments. */
  #partsOf(node: SyntaxNode): SyntaxNode[] {
    return node.namedChildren.filter((child) => !"#/".includes(this.#firstCharacter(child)));
  }

  #rangeOf({ startIndex, endIndex }: SyntaxNode): Range {
    return this.source.range(startIndex, endIndex);
  }

  #nameOf({ startIndex, endIndex }: SyntaxNode): string {
    const { start, end } = this.source.range(startIndex, endIndex);
    const written = this.source.file.text.slice(start, end);
    const name = this.source.text.slice(startIndex, endIndex);
    const wasQuotedKey = written.startsWith('"') && /^[\w-]+$/.test(name);
    return unquoted(wasQuotedKey ? written : name);
  }

  #refuseDepth(depth: number, node: SyntaxNode): void {
    if (depth > deepestNesting) throw new Unparsable(this.#rangeOf(node), tooDeep, "limit");
  }

  #body(body: SyntaxNode | undefined, data: Mapping, depth: number): Member[] {
    let lastEnd: number | undefined;
    return (body === undefined ? [] : this.#partsOf(body)).map((node) => {
      const { startIndex, endIndex } = node;
      const range = this.source.range(startIndex, endIndex);
      // The grammar ignores line ends, and HCL 2 does not.
      if (
        lastEnd !== undefined &&
        !this.source.text.slice(lastEnd, startIndex).includes("\n") &&
        !this.reading.allowsHcl1
      )
        throw new Unparsable(range, "Each attribute and block needs a line of its own.");
      lastEnd = endIndex;
      const parts = this.#partsOf(node);
      return parts.length > 2 ? this.#block(node, parts, data, depth) : this.#pair(range, parts, data, depth);
    });
  }

  /** `parts` are its type and labels, a brace, its body if it has one, and a brace. */
  #block(node: SyntaxNode, parts: readonly SyntaxNode[], holder: Mapping, depth: number): Member {
    this.#refuseDepth(depth + 1, node);
    const brace = parts.findIndex((part) => this.#firstCharacter(part) === "{");
    const [key = "", ...labels] = parts.slice(0, brace).map((word) => this.#nameOf(word));
    const data = blockBody(labels, {});
    const whole = this.#rangeOf(node);
    const { start } = this.source.range(parts[brace]?.startIndex ?? 0);
    const members = this.#body(parts.slice(brace + 1, -1)[0], data, depth + 1);
    const value: Node = { kind: "map", start, end: whole.end, data, members, isBracketed: true };
    const member = { key, labels, start: whole.start, end: whole.end, value };
    const first = this.memberAt(holder, key);
    const earlier = first && holder[key];
    const hasBlocks = Array.isArray(earlier) && labelsOf(earlier[0]) !== undefined;
    const blocks: unknown[] = hasBlocks ? earlier : this.put(holder, key, [], member);
    this.put(blocks, blocks.length, data, member);
    return member;
  }

  #pair({ start, end }: Range, parts: readonly SyntaxNode[], holder: Mapping, depth: number): Member {
    const [name, expression] = parts as [SyntaxNode, SyntaxNode];
    const member = { key: this.#nameOf(name), start, end, value: this.#value(expression, depth + 1) };
    const first = this.memberAt(holder, member.key);
    if (first !== undefined && first.labels === undefined) this.duplicate(member, first);
    this.put(holder, member.key, member.value.data, member);
    return member;
  }

  #object(node: SyntaxNode, depth: number): Node {
    const data: Mapping = {};
    const members = this.#partsOf(node)
      .slice(1, -1)
      .map((element) => this.#pair(this.#rangeOf(element), this.#partsOf(element), data, depth));
    const hasCommas =
      !this.#textOf(node).includes("\n") || node.children.some((each) => this.#firstCharacter(each) === ",");
    return { kind: "map", ...this.#rangeOf(node), data, members, isBracketed: true, hasCommas };
  }

  #textOf({ startIndex, endIndex }: SyntaxNode): string {
    return this.source.text.slice(startIndex, endIndex);
  }

  #heredoc(node: SyntaxNode): Node {
    const [text, { startIndex }] = [this.#textOf(node), node];
    const [start, end] = [startIndex + text.indexOf("\n") + 1, startIndex + text.lastIndexOf("\n") + 1];
    const lines = this.source.slice(start, end);
    return scalar(
      this.#rangeOf(node),
      (text.startsWith("<<-") ? lines.dedented() : lines).text,
      this.source.range(start, end),
    );
  }

  #value(expression: SyntaxNode, depth: number): Node {
    this.#refuseDepth(depth, expression);
    const { startIndex, endIndex } = expression;
    const range = this.source.range(startIndex, endIndex);
    const text = this.source.text.slice(startIndex, endIndex);
    if (wholeString.test(text)) return stringIn(range, text);
    if (keywords.has(text)) return scalar(range, keywords.get(text));
    const term = /^[{["<]/.test(text) && expression.childCount === 1 ? expression.firstChild?.firstChild : undefined;
    switch (term?.type) {
      case "object":
        return this.#object(term, depth);
      case "tuple": {
        const items = this.#partsOf(term).slice(1, -1);
        return this.list(
          range,
          items.map((item) => itemOf(this.#value(item, depth + 1))),
          true,
        );
      }
      case "heredoc_template":
        return this.#heredoc(term);
      case "quoted_template":
        return stringIn(range, text);
      default:
        return scalar(range, /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : `\${${text}}`);
    }
  }
}

function parseWith(
  parser: Parser,
  source: Source,
  reading: HclReading,
  text = source.text,
  cuts: number[] = [],
): Parsed {
  const builder = new HclBuilder(source, reading);
  return builder.finish(() => [builder.root(syntaxOf(parser, source, text, cuts))]);
}

/** Blocks become lists, which `Block` reads. An expression that is not a literal becomes the text "${…}". */
export async function parseHcl(source: Source, reading: HclReading = {}): Promise<Parsed> {
  const parser = await hclParser();
  const masked = withoutPlainText(source.text);
  const quickly = parseWith(parser, source, reading, masked, pieceEnds(masked));
  if (quickly.trees.length > 0) return quickly;
  // An error is described from the text as it is written.
  const parsed = parseWith(parser, source, reading);
  const mended = parsed.trees.length === 0 ? asHcl2(source) : source;
  if (mended === source) return parsed;
  const asHcl1 = parseWith(parser, mended, { allowsHcl1: true });
  if (reading.allowsHcl1) return asHcl1;
  if (asHcl1.trees.length === 0) return parsed;
  const line = source.lineOf(source.range(source.text.split("").findIndex((each, at) => each !== mended.text[at])));
  const message = "Only HCL 1 allows quotes around a key, or a comma after an attribute.";
  return { trees: [], problems: [{ line, message, kind: "syntax" }] };
}
