import { labelsOf } from "../formats/hcl-block.ts";
import { isMapping } from "../formats/key-path.ts";
import type { KeyPath, Mapping } from "../formats/key-path.ts";
import { groupBy } from "../models/group-by.ts";
import { asBoolean } from "../topology/normalise.ts";
import type { FaultDetail } from "./document.ts";
import { isSureSlip, nearest } from "./nearest.ts";

/** One key that a program reads. */
export interface KnownKey {
  /** Its dotted path, as the list spells it. */
  readonly name: string;
  readonly types: readonly string[];
  /** `free-form`: takes any key below it. `labelled`: an HCL block whose label chooses its keys. Others are the list's own. */
  readonly flags: readonly string[];
  /** The releases that read it. Undefined if all do. */
  readonly versions: readonly string[] | undefined;
  readonly children: ReadonlyMap<string, KnownKey>;
}

export interface KeyType {
  /** Ends the sentence "It must be". */
  readonly expected: string;
  fits(value: unknown, key: KnownKey): boolean;
}

export interface KeyListOptions {
  /**
   * A line for each key: dotted path, types split by |, flags and versions, with tabs between. A * is any one key.
   * In place of its path, a key may stand below its parent, with one more space before it.
   */
  readonly text: string;
  /** The releases that an entry of the last column stands for. By default, only itself. */
  readonly releasesIn?: (entry: string) => readonly string[];
  /** How the program reads a key: in lower case, for example. By default, as it is written. */
  readonly spelling?: (key: string) => string;
  /** Where the program's idea of a type differs from the usual one. */
  readonly types?: Readonly<Record<string, KeyType>>;
  /** Whether a known key of the same name, in another place, is worth suggesting. By default, never. */
  readonly mayBelongAt?: (known: KnownKey, written: WrittenKey) => boolean;
}

/** One key of a document. */
export interface WrittenKey {
  readonly path: KeyPath;
  /** Its dotted path as the program reads it, without the indexes of lists. */
  readonly name: string;
  readonly value: unknown;
}

export interface UnknownKey extends WrittenKey {
  /** Set where only other releases read it. */
  readonly key: KnownKey | undefined;
  /** What may stand beside it. */
  readonly siblings: readonly KnownKey[];
}

export interface CheckedKeys {
  readonly known: readonly (WrittenKey & { readonly key: KnownKey })[];
  /** Nothing below an unknown key is listed. */
  readonly unknown: readonly UnknownKey[];
}

export const isLine = (value: unknown): boolean =>
  typeof value === "number" || (typeof value === "string" && value !== "" && !/\p{Cc}/u.test(value));

const usualTypes: Record<string, KeyType> = {
  string: { expected: "one line of text", fits: isLine },
  bool: { expected: "true or false", fits: (value) => typeof value === "boolean" },
  int: { expected: "a whole number", fits: Number.isSafeInteger },
  list: { expected: "a list of one-line texts", fits: (value) => Array.isArray(value) && value.every(isLine) },
  map: { expected: "a map", fits: isMapping },
};

/** Matches a key's line together with the lines below it. It captures the key's name, and its columns if it has a line. */
const keyWithChildren = /^([^#\s.][^\t\r\n.]*)(?:\t(.*)|\..*)?(?:\r?\n(?: |\1\.).*)*/gm;

/** Its lines are read when they are first asked for, since a document uses few of a program's keys. */
class ListedKey implements KnownKey {
  readonly types: readonly string[];
  readonly flags: readonly string[];
  readonly #versionsColumn: string | undefined;
  readonly #options: KeyListOptions;
  #versions: readonly string[] | undefined;
  #children: Map<string, ListedKey> | undefined;

  /** `lines` are its own and those of the keys below it, which all start with its last step or a space. */
  constructor(
    readonly name: string,
    columns: string,
    options: KeyListOptions,
    public lines = "",
  ) {
    const [types = "", flags = "", versions] = columns.split("\t");
    this.types = types.split("|");
    this.flags = flags.split(",");
    this.#versionsColumn = versions;
    this.#options = options;
  }

  get versions(): readonly string[] | undefined {
    const { releasesIn } = this.#options;
    return (this.#versions ??= this.#versionsColumn?.split(",").flatMap((entry) => releasesIn?.(entry) ?? entry));
  }

  get children(): ReadonlyMap<string, KnownKey> {
    if (this.#children !== undefined) return this.#children;
    this.#children = new Map();
    const below = this.name === "" ? this.lines : this.lines.replace(/^(?: |[^\t\n.]*(?:\.|.*))/gm, "");
    for (const match of below.matchAll(keyWithChildren)) {
      const [lines, step = "", columns] = [match[0], match[1], match[2]];
      const spelt = this.#options.spelling?.(step) ?? step;
      const name = this.name === "" ? step : `${this.name}.${step}`;
      const child =
        this.#children.get(spelt) ??
        new ListedKey(name, columns ?? (lines[step.length] === "." ? "map" : ""), this.#options);
      this.#children.set(spelt, child);
      child.lines += `${lines}\n`;
    }
    return this.#children;
  }
}

/** The rules take one document at a time, which may have several layers. */
const mostRemembered = 16;

const isReadBy = ({ versions }: KnownKey, version: string | undefined): boolean =>
  version === undefined || versions === undefined || versions.includes(version);

/** The keys that a program reads. These programs ignore any other key without a word, so Keelson has to check. */
export class KeyList {
  readonly #options: KeyListOptions;
  readonly #checked = new Map<object, Map<string | undefined, CheckedKeys>>();
  #parsed: KnownKey | undefined;
  #byLastStep: ReadonlyMap<string, readonly [string, KnownKey][]> | undefined;

  constructor(options: KeyListOptions) {
    this.#options = options;
  }

  /** Read on first use, since most runs need few of the lists. */
  get root(): KnownKey {
    return (this.#parsed ??= new ListedKey("", "map", this.#options, this.#options.text));
  }

  spelt(key: string): string {
    return this.#options.spelling?.(key) ?? key;
  }

  /** The key at a path with no indexes. A block's label is one step of it. */
  find(...path: string[]): KnownKey | undefined {
    return path.reduce((parents, step) => this.#below(parents, step), [this.root])[0];
  }

  /** Sorts every key of a document into known and unknown. Several rules may ask, and the work is done once. */
  check(data: object, version?: string): CheckedKeys {
    if (this.#checked.size > mostRemembered) this.#checked.clear();
    const byVersion = this.#checked.get(data) ?? new Map<string | undefined, CheckedKeys>();
    this.#checked.set(data, byVersion);
    const checked = byVersion.get(version) ?? this.#sort(data, version);
    byVersion.set(version, checked);
    return checked;
  }

  /** Undefined if the value has one of the key's types, and otherwise what it must be. */
  expected(key: KnownKey, value: unknown): string | undefined {
    const types = key.types.map((type) => this.#options.types?.[type] ?? usualTypes[type]);
    if (types.some((type) => type === undefined || type.fits(value, key))) return undefined;
    return types.map((type) => type?.expected).join(", or ");
  }

  /** What to write in place of an unknown key, where that is clear. The right place comes before a similar name. */
  correction(written: UnknownKey): Pick<FaultDetail, "fix" | "mend"> {
    const lastOf = ({ name }: Pick<KnownKey, "name">): string => name.slice(name.lastIndexOf(".") + 1);
    const own = this.spelt(String(written.path.at(-1)));
    const siblings = written.siblings.map(lastOf);
    const similar = nearest(own, siblings);
    const homes = this.#namesakes(own).filter((key) => this.#options.mayBelongAt?.(key, written));
    const [home, another] = homes;
    if (home === undefined || similar?.toLowerCase() === own.toLowerCase() || (another !== undefined && similar)) {
      if (similar === undefined) return {};
      return { fix: `Did you mean "${similar}"?`, mend: isSureSlip(own, siblings) ? { rename: similar } : undefined };
    }
    if (another !== undefined) return {};
    const fix = home.name.includes(".") ? `Did you mean "${home.name}"?` : "It belongs at the top level.";
    const isSure = !home.name.includes("*") && !isSureSlip(own, siblings) && !this.expected(home, written.value);
    return { fix, mend: isSure ? { moveTo: home.name.split(".") } : undefined };
  }

  #namesakes(name: string): readonly KnownKey[] {
    const below = (parent: KnownKey): [string, KnownKey][] =>
      [...parent.children].flatMap((child) => [child, ...below(child[1])]);
    this.#byLastStep ??= groupBy(below(this.root), ([step]) => step);
    return (this.#byLastStep.get(name) ?? []).map(([, key]) => key);
  }

  #below(parents: readonly KnownKey[], step: string): KnownKey[] {
    const spelt = this.spelt(step);
    const named = parents.map(({ children }) => children.get(spelt));
    return named.concat(parents.map(({ children }) => children.get("*"))).filter((key) => key !== undefined);
  }

  #sort(data: object, version: string | undefined): CheckedKeys {
    const known: CheckedKeys["known"][number][] = [];
    const unknown: UnknownKey[] = [];
    const enter = (value: unknown, keys: readonly KnownKey[], path: KeyPath, name: string): void => {
      if (Array.isArray(value)) return value.forEach((item, index) => enter(item, keys, [...path, index], name));
      if (!isMapping(value)) return;
      if (!keys[0]?.flags.includes("labelled")) return walk(value, keys, path, `${name}.`);
      // The keys under a label that the list lacks cannot be judged.
      const [label = ""] = labelsOf(value) ?? [];
      if (keys[0].children.has(this.spelt(label))) walk(value, this.#below(keys, label), path, `${name}.${label}.`);
    };
    const walk = (holder: object, parents: readonly KnownKey[], above: KeyPath, prefix: string): void => {
      const isOpen = parents.some(({ flags }) => flags.includes("free-form"));
      let siblings: KnownKey[] | undefined;
      for (const step of Object.keys(holder)) {
        const keys = this.#below(parents, step);
        const key = keys[0];
        const value = (holder as Mapping)[step];
        const path = [...above, step];
        const name = prefix + this.spelt(step);
        if (key !== undefined && isReadBy(key, version)) {
          known.push({ path, name, value, key });
          if (typeof value === "object" && (key.types.includes("map") || key.children.size > 0))
            enter(value, keys, path, name);
        } else if (!isOpen) {
          siblings ??= parents
            .flatMap(({ children }) => [...children.values()])
            .filter((each) => isReadBy(each, version));
          unknown.push({ path, name, value, key, siblings });
        }
      }
    };
    walk(data, [this.root], [], "");
    return { known, unknown };
  }
}

/** Reads `yes`, or a number with or without quotes, as the key's type, which the schema cannot do for a pass-through. */
export function asKeyType(key: KnownKey | undefined, value: unknown): unknown {
  const types = key?.types ?? [];
  if (typeof value === "number") return types.join() === "string" ? String(value) : value;
  if (typeof value !== "string") return value;
  if (types.includes("bool")) return asBoolean(value) ?? value;
  return types.includes("int") && /^\d+$/.test(value) ? Number(value) : value;
}
