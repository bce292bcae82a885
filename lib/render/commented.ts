import { blockBody, labelsOf } from "../formats/hcl-block.ts";
import type { Fault } from "../rules/document.ts";
import { fixComment, silenceComment } from "../rules/rule-text.ts";
import type { RuleText } from "../rules/rule-text.ts";
import { isMapping, valueAt } from "../formats/key-path.ts";
import type { KeyPath, Mapping } from "../formats/key-path.ts";
import { comment as commentLine } from "./quote/scalar.ts";

/** A value with a comment above its key or list item. */
export class Commented<Value = unknown> {
  constructor(
    readonly comment: string,
    readonly value: Value,
  ) {}
}

export function commented<Value>(comment: string, value: Value): Commented<Value> {
  return new Commented(comment, value);
}

/** A value that is a built-in fix. */
export function fixed<Value>(rule: RuleText, value: Value): Commented<Value> {
  return new Commented(fixComment(rule), value);
}

/** A value that breaks a rule which the topology allows. */
export function silenced<Value>(rule: RuleText, value: Value): Commented<Value> {
  return new Commented(silenceComment(rule), value);
}

/** A value may have several comments, one around the other. */
export const wholeComment = ({ comment, value }: Commented): string =>
  value instanceof Commented ? `${comment}\n${wholeComment(value)}` : comment;

export const commentLines = (comment: string): string[] => comment.split("\n").map(commentLine);

export const withoutOwnComments = (item: unknown): unknown =>
  item instanceof Commented ? withoutOwnComments(item.value) : item;

function withLabelsOf(original: Mapping, copy: Mapping): Mapping {
  const labels = labelsOf(original);
  return labels === undefined ? copy : blockBody(labels, copy);
}

/** The data that a reader of the file would get. */
export function withoutComments(value: unknown): unknown {
  if (value instanceof Commented) return withoutComments(value.value);
  if (Array.isArray(value)) return value.filter((item) => item !== undefined).map(withoutComments);
  if (!isMapping(value)) return value;
  // Spreading keeps a key named __proto__ a key.
  const copy = { ...value };
  for (const key of Object.keys(copy)) {
    if (typeof copy[key] === "object") copy[key] = withoutComments(copy[key]);
    if (copy[key] === undefined) delete copy[key];
  }
  return withLabelsOf(value, copy);
}

function silencedAt(data: unknown, [key, ...rest]: KeyPath, rule: RuleText): unknown {
  if (data instanceof Commented)
    return new Commented(data.comment, silencedAt(data.value, key === undefined ? [] : [key, ...rest], rule));
  if (key === undefined || withoutComments(valueAt(data, [key])) === undefined) return silenced(rule, data);
  const inner = silencedAt(valueAt(data, [key]), rest, rule);
  return Array.isArray(data) ? data.with(Number(key), inner) : { ...(data as Mapping), [key]: inner };
}

/** Puts lint's silencing comment on the key of each fault, or on the nearest one above it that is written. */
export function withSilencing(data: unknown, faults: readonly Pick<Fault, "path" | "rule">[]): unknown {
  const distinct = new Map(faults.map((fault) => [JSON.stringify([fault.rule.id, fault.path]), fault]));
  return [...distinct.values()].reduce((result, { path, rule }) => silencedAt(result, path, rule), data);
}

function overlaid(base: unknown, override: unknown): unknown {
  if (override === undefined) return base;
  if (base instanceof Commented && (base.value === override || (isMapping(base.value) && isMapping(override)))) {
    return new Commented(base.comment, overlaid(base.value, override));
  }
  return isMapping(base) && isMapping(override) ? overlay(base, override) : override;
}

/** Lays a pass-through over generated values. Maps merge, the rest replaces, and a replaced value loses its comment. */
export function overlay(base: Mapping, override: Mapping): Mapping {
  const keys = new Set([...Object.keys(base), ...Object.keys(override)]);
  const entries = [...keys].map((key) => [key, overlaid(valueAt(base, [key]), valueAt(override, [key]))]);
  return withLabelsOf(base, Object.fromEntries(entries));
}
