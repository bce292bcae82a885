import { fixComment, silenceComment } from "../rules/rule.ts";
import type { Rule } from "../rules/rule.ts";
import { isMapping, valueAt } from "../topology/key-path.ts";
import type { Mapping } from "../topology/key-path.ts";

/** A YAML value with a comment above its key or list item. */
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
export function fixed<Value>(rule: Rule, value: Value): Commented<Value> {
  return new Commented(fixComment(rule), value);
}

/** A value that breaks a rule which the topology allows. */
export function silenced<Value>(rule: Rule, value: Value): Commented<Value> {
  return new Commented(silenceComment(rule), value);
}

/** The data that a reader of the file would get. */
export function withoutComments(value: unknown): unknown {
  if (value instanceof Commented) return withoutComments(value.value);
  if (Array.isArray(value)) return value.filter((item) => item !== undefined).map(withoutComments);
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, withoutComments(item)]);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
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
  return Object.fromEntries([...keys].map((key) => [key, overlaid(valueAt(base, [key]), valueAt(override, [key]))]));
}
