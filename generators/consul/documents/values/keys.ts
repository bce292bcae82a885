import type { Mapping } from "../../../../lib/formats/key-path.ts";
import { KeyList } from "../../../../lib/rules/keys.ts";
import type { KeyListOptions } from "../../../../lib/rules/keys.ts";
import text from "../../charts/keys.txt?raw";
import { keysOfDefaults } from "../../charts/own-values.ts";
import { judgedAs, releasesIn } from "../../charts/versions.ts";

const types: KeyListOptions["types"] = {
  list: { expected: "a list", fits: Array.isArray },
  string: {
    expected: "text",
    fits: (value, { flags }) => (flags.includes("templated") ? typeof value === "string" : typeof value !== "object"),
  },
  int: {
    expected: "a whole number",
    fits: (value) => typeof value !== "object" && /^-?\d+(\.\d+|%)?$/.test(String(value)),
  },
  bool: {
    expected: "true or false",
    fits: (value, { flags }) =>
      typeof value === "boolean" || value === "true" || (value === "-" && flags.includes("or-dash")),
  },
};

/**
 * The type `none` is a key that makes the chart fail. Of the flags, `or-dash` also takes "-", `default-null` is unset by
 * default, `templated` goes through Helm's `tpl`, `string-also-read` is a map that older charts took as text, and
 * `template-only` is missing from the chart's values.yaml.
 */
export const chartKeys = new KeyList({
  text,
  releasesIn,
  types,
});

const ownLists = new WeakMap<Mapping, KeyList>();

/** The keys of a release, from its own values.yaml. */
export function keysFrom(defaults: Mapping, version: string): KeyList {
  const list =
    ownLists.get(defaults) ?? new KeyList({ text: keysOfDefaults(defaults, chartKeys.root, judgedAs(version)), types });
  ownLists.set(defaults, list);
  return list;
}

/** Whether a version of the chart reads the value at a dotted path. */
export function chartReads(version: string, path: string): boolean {
  const key = chartKeys.find(...path.split("."));
  return key !== undefined && (key.versions?.includes(judgedAs(version)) ?? true);
}

/** Chart 1.9, and 1.8 before 1.8.14, cannot do without TCPRoute, and can install it alone. */
export const alwaysWatchesTcpRoute = (version: string): boolean => !chartReads(version, "global.crds.enableTcpRoute");
