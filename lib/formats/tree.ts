import type { KeyPath, Mapping } from "./key-path.ts";
import { pastingSlipIn } from "./pasting.ts";
import type { Range, Source } from "./source.ts";

export type DataFormat = "yaml" | "json" | "toml" | "hcl";

/** A value as it is written. Ranges are in the file. */
export interface Node extends Range {
  readonly kind: "map" | "list" | "scalar";
  readonly data: unknown;
  readonly members: readonly Member[];
  /** Set where its range starts and ends with a bracket. */
  readonly isBracketed?: boolean;
  /** Set where commas stand between its members. */
  readonly hasCommas?: boolean;
  /** The lines of a heredoc or of a literal block of text. */
  readonly lines?: Range;
  /** The spelling of a YAML scalar that has no quotes or tag, which another version of YAML may read differently. */
  readonly bare?: string | undefined;
}

/** A key with its value, an item of a list, an HCL block or a TOML table. */
export interface Member extends Range {
  /** Undefined for an item of a list. */
  readonly key: string | undefined;
  /** Set for what may be repeated under one key: an HCL block, or a table in a TOML array. */
  readonly labels?: readonly string[];
  readonly value: Node;
}

export interface SyntaxProblem {
  readonly line: number;
  readonly message: string;
  readonly kind: "syntax" | "duplicate" | "limit";
}

/** A file with a duplicate key still gives its trees. Any other problem leaves none. */
export interface Parsed {
  readonly trees: readonly Tree[];
  readonly problems: readonly SyntaxProblem[];
}

export const deepestNesting = 32;
export const tooDeep = `It is nested more than ${deepestNesting} levels deep.`;

/** Thrown inside a parser, to end it with one problem. */
export class Unparsable extends Error {
  constructor(
    readonly at: Pick<Range, "start">,
    message: string,
    readonly kind: SyntaxProblem["kind"] = "syntax",
  ) {
    super(message);
  }
}

function setKey(holder: object, key: string | number, value: unknown): void {
  // Assigning would lose a key named __proto__.
  if (key === "__proto__")
    Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
  else (holder as Mapping)[key] = value;
}

/** What the parsers share: where each key of the data was written, and what was wrong. */
export class TreeBuilder {
  readonly #members = new WeakMap<object, Record<string | number, Member>>();
  readonly #problems: SyntaxProblem[] = [];

  constructor(readonly source: Source) {}

  memberAt(holder: unknown, key: string | number): Member | undefined {
    const members = this.#members.get(holder as object);
    return members !== undefined && Object.hasOwn(members, key) ? members[key] : undefined;
  }

  /** Adds `data` to a map or list, and records that `member` is where it was written. */
  put<Data>(holder: Mapping | unknown[], key: string | number, data: Data, member: Member): Data {
    const members = this.#members.get(holder) ?? {};
    this.#members.set(holder, members);
    setKey(holder, key, data);
    setKey(members, key, member);
    return data;
  }

  list({ start, end }: Range, members: readonly Member[], isBracketed: boolean): Node {
    const data: unknown[] = [];
    members.forEach((member, index) => this.put(data, index, member.value.data, member));
    return { kind: "list", start, end, data, members, isBracketed, hasCommas: isBracketed };
  }

  complain(at: Range, message: string, kind: SyntaxProblem["kind"] = "syntax"): void {
    this.#problems.push({ line: this.source.lineOf(at), message, kind });
  }

  duplicate(member: Member, first: Member): void {
    const message = `The key "${member.key}" is a duplicate of the one on line ${this.source.lineOf(first)}.`;
    this.complain(member, message, "duplicate");
  }

  finish(roots: () => readonly Node[]): Parsed {
    try {
      const trees = roots().map((root) => new Tree(root, this));
      return { trees: this.#problems.every(({ kind }) => kind === "duplicate") ? trees : [], problems: this.#problems };
    } catch (error) {
      if (!(error instanceof Unparsable)) throw error;
      const { at, kind, message } = error;
      const line = this.source.lineOf(at);
      const slip = kind === "syntax" ? pastingSlipIn(this.source.file.text.split("\n", line).at(-1) ?? "") : undefined;
      return { trees: [], problems: [{ line, message: slip ?? message, kind }] };
    }
  }
}

const noMembers: readonly Member[] = [];

export const scalar = ({ start, end }: Range, data: unknown, lines?: Range, bare?: string): Node => ({
  kind: "scalar",
  start,
  end,
  data,
  members: noMembers,
  lines,
  bare,
});

export const itemOf = (value: Node): Member => ({ key: undefined, start: value.start, end: value.end, value });

export interface KeyPlace {
  readonly tree: Tree;
  readonly path: KeyPath;
}

export interface KeyRange extends Range {
  /** Set where the range is that of a key which is written there, and so can be edited. */
  readonly place?: KeyPlace;
}

/** One parsed document: its data, and where each part of that was written. */
export class Tree {
  readonly data: unknown;
  readonly file: Source;
  readonly #builder: TreeBuilder;

  constructor(
    readonly root: Node,
    builder: TreeBuilder,
  ) {
    this.data = root.data;
    this.file = builder.source.file;
    this.#builder = builder;
  }

  /** The range of `path`, or of its nearest ancestor that exists. */
  range(path: KeyPath): KeyRange {
    const members = this.membersAlong(path);
    const { start, end } = members.at(-1) ?? this.root;
    return members.length === path.length ? { start, end, place: { tree: this, path } } : { start, end };
  }

  line(path: KeyPath): number {
    return this.file.lineOf(this.range(path));
  }

  /** The text at `path`, to be parsed as a document of its own. A heredoc comes as written, less its indentation. */
  embedded(path: KeyPath): Source | undefined {
    const value = this.memberAt(path)?.value;
    if (typeof value?.data !== "string") return undefined;
    const { lines } = value;
    return lines ? this.file.slice(lines.start, lines.end).dedented() : this.file.standIn(value.data, value);
  }

  /** Where `path` is written, if all of it exists. */
  memberAt(path: KeyPath): Member | undefined {
    return this.membersAlong(path)[path.length - 1];
  }

  /** Where each step of `path` is written, as far as it exists. */
  membersAlong(path: KeyPath): Member[] {
    const members: Member[] = [];
    let holder = this.data;
    for (const key of path) {
      const member = this.#builder.memberAt(holder, key);
      if (member === undefined) break;
      members.push(member);
      holder = (holder as Mapping)[key];
    }
    return members;
  }
}
