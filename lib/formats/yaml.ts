import { isAlias, isMap, isScalar, isSeq, parseAllDocuments } from "yaml";
import type { Scalar, YAMLError, YAMLMap, YAMLSeq } from "yaml";
import { isMapping } from "./key-path.ts";
import type { Mapping } from "./key-path.ts";
import { Source } from "./source.ts";
import type { Range } from "./source.ts";
import { deepestNesting, scalar, tooDeep, TreeBuilder, Unparsable } from "./tree.ts";
import type { Member, Node, Parsed } from "./tree.ts";

/** A number whose spelling would be lost, such as 1.10 or 0755. */
export class SpeltNumber {
  constructor(
    readonly value: number,
    readonly spelling: string,
  ) {}

  toJSON(): number {
    return this.value;
  }
}

export interface YamlReading {
  /** Makes a SpeltNumber of each number that would print differently. */
  readonly keepSpelling?: boolean;
  /** Counted after aliases are expanded. By default there is room for any text without aliases. */
  readonly mostValues?: number;
}

interface Anchored {
  readonly node: Node;
  readonly size: number;
  readonly height: number;
}

/** Long text counts as several values, since an alias repeats all of it. */
const charactersPerValue = 100;

const offsetsOf = (node: unknown): readonly [number, number, number] => (node as Scalar | null)?.range ?? [0, 0, 0];
const blanksAndComments = /(?:\s|#.*)*/y;

/** `yaml`'s own conversion keeps no positions, and looks for duplicates and anchors in quadratic time. */
class YamlBuilder extends TreeBuilder {
  readonly #anchors = new Map<string, Anchored>();
  #size = 0;
  #deepest = 0;
  /** Where the node converted last ends, without the blank lines and comments that `yaml` counts as part of it. */
  #end = 0;

  constructor(
    source: Source,
    readonly reading: Required<YamlReading>,
  ) {
    super(source);
  }

  convert(node: unknown, depth = 0): Node {
    if (isAlias(node)) {
      const [anchored, range] = [this.#anchors.get(node.source), this.#rangeOf(node)];
      if (anchored === undefined)
        this.complain(range, "This alias names no anchor that is complete before it. Quote text that starts with *.");
      else this.#grow(node, anchored.size, depth + anchored.height);
      return scalar(range, anchored?.node.data ?? null, undefined, anchored?.node.bare);
    }
    if (!isScalar(node) && !isMap(node) && !isSeq(node)) return scalar(this.source.range(this.#end), null);
    const [sizeBefore, deepestBefore] = [this.#size, this.#deepest];
    this.#deepest = 0;
    this.#grow(node, 1 + Math.floor((isScalar(node) ? (node.source?.length ?? 0) : 0) / charactersPerValue), depth);
    const converted = isScalar(node)
      ? this.#scalar(node)
      : isMap(node)
        ? this.#map(node, depth)
        : this.#list(node, depth);
    if (node.anchor)
      this.#anchors.set(node.anchor, { node: converted, size: this.#size - sizeBefore, height: this.#deepest - depth });
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return converted;
  }

  #grow(node: unknown, size: number, depth: number): void {
    this.#size += size;
    this.#deepest = Math.max(this.#deepest, depth);
    const { mostValues } = this.reading;
    if (depth <= deepestNesting && this.#size <= mostValues) return;
    const message =
      depth > deepestNesting
        ? tooDeep
        : `It holds more than ${mostValues} values once its aliases are expanded, counting ${charactersPerValue} characters as one.`;
    throw new Unparsable(this.source.range(offsetsOf(node)[0]), message, "limit");
  }

  #rangeOf(node: unknown): Range {
    const [start, written] = offsetsOf(node);
    const isBlockCollection = (isMap(node) || isSeq(node)) && !node.flow;
    if (!isBlockCollection) this.#end = written;
    while (this.#end > 0 && /\s/.test(this.source.text.charAt(this.#end - 1))) this.#end--;
    return this.source.range(Math.min(start, this.#end), this.#end);
  }

  #scalar(node: Scalar): Node {
    const { value, source: written = "", type } = node;
    const range = this.#rangeOf(node);
    if (typeof value === "number" && this.reading.keepSpelling && String(value) !== written)
      return scalar(range, new SpeltNumber(value, written));
    const firstLine = type === "BLOCK_LITERAL" ? this.source.text.indexOf("\n", offsetsOf(node)[0]) + 1 : 0;
    const hasLines = firstLine > 0 && firstLine < this.#end;
    const lines = hasLines ? this.source.range(firstLine, Math.min(this.#end + 1, this.source.text.length)) : undefined;
    const bare = type === "PLAIN" && node.tag === undefined ? written : undefined;
    return scalar(range, typeof value === "object" && value !== null ? written : value, lines, bare);
  }

  #list(node: YAMLSeq, depth: number): Node {
    this.#end = offsetsOf(node)[0];
    const members = node.items.map((item): Member => {
      blanksAndComments.lastIndex = this.#end;
      const dash = this.#end + (blanksAndComments.exec(this.source.text)?.[0].length ?? 0);
      const value = this.convert(item, depth + 1);
      const { start, end } = this.source.range(node.flow ? offsetsOf(item)[0] : dash, this.#end);
      return { key: undefined, start, end, value };
    });
    return this.list(this.#rangeOf(node), members, node.flow === true);
  }

  #map(node: YAMLMap, depth: number): Node {
    const data: Mapping = {};
    const written = new Map<string, Member>();
    const members: Member[] = [];
    for (const pair of node.items) {
      const keyOffsets = offsetsOf(pair.key);
      this.#end = keyOffsets[1];
      const value = this.convert(pair.value, depth + 1);
      const range = this.source.range(keyOffsets[0], this.#end);
      if (!isScalar(pair.key)) {
        this.complain(range, "A key must be plain text. Quote a value that starts with { or [.");
        continue;
      }
      const key = pair.key.source ?? String(pair.key.value);
      const member = { key, start: range.start, end: range.end, value };
      members.push(member);
      if (key === "<<" && pair.key.type === "PLAIN") {
        for (const inherited of [value.data].flat()) this.#inherit(data, inherited, member);
        continue;
      }
      const first = written.get(key);
      if (first !== undefined) this.duplicate(member, first);
      written.set(key, member);
      this.put(data, key, value.data, member);
    }
    const isBracketed = node.flow === true && this.source.text[offsetsOf(node)[0]] === "{";
    const { start, end } = this.#rangeOf(node);
    // The copy has no room to spare, which counts where thousands of files are kept.
    return { kind: "map", start, end, data, members: members.slice(), isBracketed, hasCommas: isBracketed };
  }

  #inherit(data: Mapping, inherited: unknown, mergeKey: Member): void {
    if (!isMapping(inherited)) return this.complain(mergeKey, "A merge key (<<) takes a map or a list of maps.");
    for (const [key, value] of Object.entries(inherited))
      if (!Object.hasOwn(data, key)) this.put(data, key, value, this.memberAt(inherited, key) ?? mergeKey);
  }
}

function causeOf(error: YAMLError, lineText: string): string {
  if (/^ *\t/.test(lineText)) return "The line is indented with a tab. YAML takes spaces only.";
  if (/^(<{7}|={7}|>{7})/.test(lineText)) return "The file holds a merge conflict marker.";
  if (/^\s*[\w-]+:[^\s:/]/.test(lineText)) return "A space must follow the colon.";
  if (error.code === "BAD_ALIAS") return "Text that starts with * needs quotes.";
  return `${error.message}.`;
}

/** Parses YAML or JSON, to a tree for each document that is not empty. */
export function parseYaml(source: Source, reading: YamlReading = {}): Parsed {
  const { text } = source;
  const builder = new YamlBuilder(source, { keepSpelling: false, mostValues: 40_000 + text.length, ...reading });
  return builder.finish(() => {
    const documents = parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false, merge: false, schema: "core" });
    // Errors after the first mostly follow from it.
    const [error] = documents.flatMap((document) => document.errors);
    if (error === undefined)
      return documents.map((document) => builder.convert(document.contents)).filter((root) => root.data !== null);
    const [offset] = error.pos;
    if (error.code === "RESOURCE_EXHAUSTION") throw new Unparsable(source.range(offset), tooDeep, "limit");
    const [lineText = ""] = text.slice(text.slice(0, offset).lastIndexOf("\n") + 1).split("\n", 1);
    throw new Unparsable(source.range(offset), causeOf(error, lineText));
  });
}

/** The data of each document, and none if the text does not parse. */
export function yamlData(text: string): unknown[] {
  return parseYaml(new Source("", text)).trees.map((tree) => tree.data);
}
