import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isScalar, isSeq, Pair, parseDocument, visit, YAMLMap } from "yaml";
import type { Document, Node, ToStringOptions, YAMLSeq } from "yaml";
import { Commented } from "../render/commented.ts";
import { isMapping, nested, valueAt } from "../formats/key-path.ts";
import type { KeyPath } from "../formats/key-path.ts";
import { parseSource } from "../topology/layer.ts";
import type { SettingsFile } from "../topology/layer.ts";
import { yamlData } from "../formats/yaml.ts";
import { commentText, yamlNode } from "./yaml-node.ts";

const keyIs =
  (key: string | number) =>
  (pair: Pair): boolean =>
    isScalar(pair.key) && (pair.key.source ?? String(pair.key.value)).trim() === String(key);

function layoutOf(text: string): ToStringOptions {
  const indent = /:\n( +)[^\s#-]/.exec(text)?.[1]?.length ?? 2;
  return { indent, indentSeq: !/^( *)[\w-]+:\n\1- /m.test(text), lineWidth: 0, doubleQuotedAsJSON: true };
}

/** `yaml` prints its own spacing. A line that differs from the user's by nothing else goes back to the user's. */
function withOriginalLines(printed: string, original: string): string {
  const withoutSpacing = (line: string): string => line.replace(/(?<=\S)[ \t]+/g, "");
  const originals = new Map(original.split("\n").map((line) => [withoutSpacing(line), line]));
  const restored = printed.replace(/^.+$/gm, (line) => originals.get(withoutSpacing(line)) ?? line);
  return restored === printed || isDeepStrictEqual(yamlData(restored), yamlData(printed)) ? restored : printed;
}

/** A topology file being edited. Its comments survive, and its text is untouched until a value changes. */
export class Draft {
  readonly #document: Document;
  readonly #original: string;
  readonly #layout: ToStringOptions;
  #text: string;
  #source: SettingsFile;

  constructor(
    text: string,
    readonly shownAs: string,
    /** Where a new top-level key goes among the others. */
    readonly keyOrder: readonly string[] = [],
  ) {
    this.#original = this.#text = text;
    this.#layout = layoutOf(text);
    this.#source = parseSource(text, shownAs);
    this.#document = parseDocument(text);
  }

  get text(): string {
    return this.#text;
  }

  get source(): SettingsFile {
    return this.#source;
  }

  /** Undefined removes the key. A number in the path steps into a list of maps. */
  set(path: KeyPath, value: unknown, comment?: string): void {
    if (value instanceof Commented) return this.set(path, value.value, value.comment);
    if (isDeepStrictEqual(valueAt(this.#source.data, path), value)) return;
    if (!isMap(this.#document.contents)) this.#document.contents = new YAMLMap();
    this.#setIn(this.#document.contents as YAMLMap, path, 0, value);
    const holder = this.#document.getIn(path.slice(0, -1), true);
    const key = isMap(holder) ? holder.items.find(keyIs(path.at(-1) ?? ""))?.key : undefined;
    if (comment !== undefined && isNode(key)) key.commentBefore = commentText(comment);
    this.#print();
  }

  /** Adds an item to a list, and leaves the others as they are written. */
  append(path: KeyPath, item: unknown): void {
    const list = this.#document.getIn(path, true);
    if (!isSeq(list)) return this.set(path, [valueAt(this.#source.data, path) ?? [], item].flat());
    this.#detachAliases(list, false);
    list.flow &&= !(item instanceof Commented);
    list.items.push(...(yamlNode([item]) as YAMLSeq).items);
    this.#print();
  }

  hasComment(path: KeyPath): boolean {
    const holder = this.#document.getIn(path.slice(0, -1), true);
    if (!isMap(holder)) return false;
    const pair = holder.items.find(keyIs(path.at(-1) ?? ""));
    // A comment above a map's first key belongs to the map.
    if (pair === holder.items[0] && holder.commentBefore) return true;
    return [pair?.key, pair?.value].some((node) => isNode(node) && Boolean(node.comment ?? node.commentBefore));
  }

  #print(): void {
    this.#text = withOriginalLines(this.#document.toString(this.#layout), this.#original);
    this.#source = parseSource(this.#text, this.shownAs);
  }

  #setIn(map: YAMLMap, path: KeyPath, depth: number, value: unknown): void {
    const key = path[depth] ?? "";
    const isLast = depth === path.length - 1;
    let pair = map.items.find(keyIs(key));
    if (isLast && value === undefined) {
      this.#detachAliases(pair?.value, true);
      map.items = map.items.filter((item) => item !== pair);
      // Or `{}` would stand on a line of its own.
      if (map.items.length === 0 && depth > 0) map.flow = true;
      return;
    }
    if (map.items.length === 0) map.flow = false;
    if (pair === undefined) {
      const [fresh] = (yamlNode(nested([key], null)) as YAMLMap).items;
      pair = fresh ?? new Pair(key);
      if (isNode(pair.key))
        pair.key.spaceBefore = depth === 0 && !map.flow && map.items.length > 0 && (!isLast || isMapping(value));
      const later = depth === 0 ? this.keyOrder.slice(this.keyOrder.indexOf(String(key)) + 1) : [];
      // Never first, since the file's heading belongs to that key.
      const next = map.items.findIndex((item, index) => index > 0 && later.some((other) => keyIs(other)(item)));
      map.items.splice(next === -1 ? map.items.length : next, 0, pair);
    }
    const old = isNode(pair.value) ? pair.value : undefined;
    this.#detachAliases(old, isLast);
    if (isLast) {
      pair.value = Object.assign(yamlNode(value), { comment: old?.comment, commentBefore: old?.commentBefore });
      return;
    }
    // An alias or a merged-in value is spelt out here, so that the change reaches nothing else.
    const next = path[depth + 1];
    const isList = typeof next === "number";
    if (isList ? !isSeq(old) : !isMap(old))
      pair.value = Object.assign(this.#speltOut(path.slice(0, depth + 1), isList), { commentBefore: old?.comment });
    if (!isList) return this.#setIn(pair.value as YAMLMap, path, depth + 1, value);
    const { items } = pair.value as YAMLSeq;
    this.#detachAliases(items[next], false);
    if (!isMap(items[next])) items[next] = this.#speltOut(path.slice(0, depth + 2), false);
    this.#setIn(items[next] as YAMLMap, path, depth + 2, value);
  }

  /** Spells out the aliases of a node that is about to change, so that they keep their value, as they do under --set. */
  #detachAliases(changing: unknown, isReplaced: boolean): void {
    if (!isNode(changing)) return;
    const targets = new Set<unknown>([changing]);
    if (isReplaced) visit(changing, { Node: (_, node) => void targets.add(node) });
    visit(this.#document, {
      Alias: (_, alias) => {
        const target = alias.resolve(this.#document);
        if (!targets.has(target) || target === undefined) return undefined;
        const copy = target.clone() as Node;
        visit(copy, { Value: (__, node) => void delete node.anchor });
        return Object.assign(copy, { comment: alias.comment, commentBefore: alias.commentBefore });
      },
    });
  }

  #speltOut(path: KeyPath, isList: boolean): Node {
    const value = valueAt(this.#source.data, path);
    const fits = isList ? Array.isArray(value) : isMapping(value);
    return yamlNode(fits ? JSON.parse(JSON.stringify(value)) : isList ? [] : {});
  }
}
