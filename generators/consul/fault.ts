import type { FindingDetail } from "../../lib/rules/finding.ts";
import type { Rule } from "../../lib/rules/rule.ts";
import type { ChartVersion } from "./schema.ts";

/** Something wrong in Helm values, whether Keelson made them or `lint` found them. Its text never holds a value. */
export interface Fault extends FindingDetail {
  readonly rule: Rule;
  /** The key to point at. */
  readonly path: readonly string[];
  /** The other keys that the verdict rests on, which may be unset. */
  readonly others?: readonly (readonly string[])[];
  readonly message: string;
}

export interface Reading {
  readonly version: ChartVersion;
  /** Set for files that were found, in which text such as ${replicas} may yet be replaced. */
  readonly hasPlaceholders?: boolean;
}

export function isPlaceholder(value: unknown, { hasPlaceholders }: Reading): boolean {
  return hasPlaceholders === true && typeof value === "string" && /\$[{(\w]|\{\{|^<.*>$|^(__|%|@).*\1$/.test(value);
}
