import list from "./chart-keys.txt?raw";
import { chartVersions } from "./schema.ts";

/** One Helm value that HashiCorp's chart reads. */
export interface ChartKey {
  /** `none` is a key that makes the chart fail. */
  readonly type: "map" | "list" | "string" | "int" | "bool" | "none";
  /**
   * `free-form`: takes any child. `or-dash`: also takes "-". `default-null`: unset by default.
   * `templated`: goes through Helm's `tpl`. `string-also-read`: a map that older charts took as text.
   */
  readonly flags: readonly string[];
  readonly versions: readonly string[];
  readonly children: Map<string, ChartKey>;
}

let root: ChartKey | undefined;

/** The keys of every supported chart. A line holds a path, a type, flags and, unless all have it, the versions. */
export function chartKeys(): ChartKey {
  if (root !== undefined) return root;
  root = { type: "map", flags: [], versions: chartVersions, children: new Map() };
  const byPath = new Map([["", root]]);
  for (const line of list.trim().split(/\r?\n/)) {
    const [path = "", type, flags = "", versions] = line.split("\t");
    const key: ChartKey = {
      type: type as ChartKey["type"],
      flags: flags.split(","),
      versions: versions?.split(",") ?? chartVersions,
      children: new Map(),
    };
    const dot = path.lastIndexOf(".");
    byPath.get(path.slice(0, Math.max(dot, 0)))?.children.set(path.slice(dot + 1), key);
    byPath.set(path, key);
  }
  return root;
}
