import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isScalar, Pair, parseDocument, YAMLMap } from "yaml";
import type { Document } from "yaml";
import { yamlNode } from "../render/yaml.ts";
import { nested, valueAt } from "../topology/key-path.ts";
import type { KeyPath } from "../topology/key-path.ts";
import { parseSource } from "../topology/layer.ts";
import type { SourceFile } from "../topology/layer.ts";

const keyIs =
  (key: string | number) =>
  (pair: Pair): boolean =>
    isScalar(pair.key) && (pair.key.source ?? String(pair.key.value)).trim() === String(key);

/** A topology file being edited. Its comments survive, and its text is untouched until a value changes. */
export class Draft {
  readonly #document: Document;
  #text: string;
  #source: SourceFile;

  constructor(
    text: string,
    readonly shownAs: string,
  ) {
    this.#text = text;
    this.#source = parseSource(text, shownAs);
    this.#document = parseDocument(text);
  }

  get text(): string {
    return this.#text;
  }

  get source(): SourceFile {
    return this.#source;
  }

  /** Undefined removes the key. */
  set(path: KeyPath, value: unknown): void {
    if (isDeepStrictEqual(valueAt(this.#source.data, path), value)) return;
    if (!isMap(this.#document.contents)) this.#document.contents = new YAMLMap();
    this.#setIn(this.#document.contents as YAMLMap, path, 0, value);
    this.#text = this.#document
      .toString({ lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: true })
      .replace(/\[ ([^\n#]*?) \]$/gm, "[$1]");
    this.#source = parseSource(this.#text, this.shownAs);
  }

  #setIn(map: YAMLMap, path: KeyPath, depth: number, value: unknown): void {
    const key = path[depth] ?? "";
    const isLast = depth === path.length - 1;
    let pair = map.items.find(keyIs(key));
    if (isLast && value === undefined) {
      map.items = map.items.filter((item) => item !== pair);
      return;
    }
    if (map.items.length === 0) map.flow = false;
    if (pair === undefined) {
      const [fresh] = (yamlNode(nested([key], null)) as YAMLMap).items;
      pair = fresh ?? new Pair(key);
      if (isNode(pair.key))
        pair.key.spaceBefore = depth === 0 && !map.flow && typeof value === "object" && !Array.isArray(value);
      map.items.push(pair);
    }
    const old = isNode(pair.value) ? pair.value : undefined;
    if (isLast) {
      const kept = {
        comment: old?.comment,
        commentBefore: old?.commentBefore,
        anchor: old && "anchor" in old ? old.anchor : undefined,
      };
      pair.value = Object.assign(yamlNode(value), kept);
      return;
    }
    // An alias or a merged-in value is spelt out here, so that the change reaches nothing else.
    if (!isMap(old))
      pair.value = Object.assign(yamlNode(plain(valueAt(this.#source.data, path.slice(0, depth + 1)))), {
        commentBefore: old?.comment,
      });
    this.#setIn(pair.value as YAMLMap, path, depth + 1, value);
  }
}

function plain(value: unknown): unknown {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? JSON.parse(JSON.stringify(value)) : {};
}
