import type { KeyPath } from "../formats/key-path.ts";
import type { Edit, Source } from "../formats/source.ts";
import type { KeyRange, Tree } from "../formats/tree.ts";
import type { FindingDetail } from "./finding.ts";
import type { RuleText } from "./rule-text.ts";

/** A kind of configuration, such as a chart's values. `Data` is what its rules see. */
export interface DocumentKind<Data = unknown> {
  /** What `lint` calls a file that holds one. */
  readonly name: string;
  /** Set for a large kind whose rules ask about no other document. `lint` judges each at once, and does not keep it. */
  readonly isJudgedAlone?: true;
  /** Never set. It ties the kind to its type. */
  readonly data?: Data;
}

/** What `lint --fix` does to the key of a fault. A fault has one only where there is one safe answer. */
export type Mend =
  | { readonly rename: string }
  /** A key path in the same document. Only YAML is moved. */
  | { readonly moveTo: KeyPath }
  | { readonly value: string | number | boolean }
  /** Text that stands once in the key's range, such as a port in an address. */
  | { readonly replace: string; readonly with: string }
  | { readonly remove: true }
  /** Ranges of the file, for what is no key. */
  | { readonly edits: readonly Edit[] };

export interface FaultDetail extends FindingDetail {
  readonly mend?: Mend | undefined;
  /** The other keys that the verdict rests on, which may be unset. */
  readonly others?: readonly KeyPath[];
}

/** What a rule found in a document. `path` is a key of that document, and the message never holds a secret. */
export interface Fault extends FaultDetail {
  readonly rule: RuleText;
  readonly path: KeyPath;
  readonly message: string;
}

interface DocumentBase<Data> {
  readonly kind: DocumentKind<Data>;
  readonly data: Data;
  /** Softens, rewords or drops a fault in the light of where the document stands, such as one layer of several. */
  weigh?(fault: Fault): Fault | undefined;
}

/** Made from a topology. */
export interface BuiltDocument<Data = unknown> extends DocumentBase<Data> {
  /** The key of the topology to change. */
  topologyKey(fault: Fault): KeyPath;
  /** Rules that the topology breaks by asking for just that. They raise nothing, and are silenced in the output. */
  readonly intended?: readonly RuleText[];
}

/** Recognised in a file. */
export interface FoundDocument<Data = unknown> extends DocumentBase<Data> {
  readonly file: Source;
  range(path: KeyPath): KeyRange;
  /** In place of the kind's name. */
  readonly label?: string;
}

/** One piece of configuration as its program reads it, with a way from each of its keys to where that came from. */
export type Document<Data = unknown> = BuiltDocument<Data> | FoundDocument<Data>;

/** The origin of a document whose keys stand in `tree`, below `root`. */
export function foundIn(tree: Tree, root: KeyPath = []): Pick<FoundDocument, "file" | "range"> {
  return { file: tree.file, range: (path) => tree.range([...root, ...path]) };
}
