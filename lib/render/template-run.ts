import { isTruthy } from "./helpers.ts";
import type { Helper } from "./helpers.ts";

/** The names that a template reads with an @. */
export interface Frame {
  readonly root: unknown;
  readonly key?: string | number;
  readonly index?: number;
  readonly first?: boolean;
  readonly last?: boolean;
}

type Body = (view: unknown, data: Frame) => string;

export type InlinePartial = (view: unknown, options: { readonly data: Frame }) => string;

/** All that a compiled template calls. */
export interface TemplateRun {
  readonly helpers: Readonly<Record<string, Helper>>;
  /** The path of every template. Any of them can be used as a partial. */
  readonly names: readonly string[];
  /** The partials that a preset's template, further up the chain of calls, has defined with `#*inline`. */
  readonly inline?: ReadonlyMap<string, InlinePartial>;
  partial(name: string, view: unknown, data: Frame, indent: string): string;
  get(holder: unknown, name: string): unknown;
  isTruthy(value: unknown): boolean;
  /** This and `with` give undefined where the block's `else` applies. */
  each(items: unknown, data: Frame, body: Body): string | undefined;
  with(value: unknown, data: Frame, body: Body): string | undefined;
}

/** An unknown name is an error, and never a silent blank. */
export function memberOf(holder: unknown, name: string): unknown {
  if (holder === undefined || holder === null) return holder;
  if (Object.hasOwn(holder, name)) return (holder as Record<string, unknown>)[name];
  if (typeof holder !== "object") return undefined;
  throw new ReferenceError(`The name "${name}" is unknown. Known here: ${Object.keys(holder).join(", ")}`);
}

function each(items: unknown, data: Frame, body: Body): string | undefined {
  if (typeof items !== "object" || items === null) return undefined;
  const keys = Array.isArray(items) ? undefined : Object.keys(items);
  const values: unknown[] = Array.isArray(items) ? items : Object.values(items);
  let text: string | undefined;
  values.forEach((value, index) => {
    const frame = {
      ...data,
      key: keys?.[index] ?? index,
      index,
      first: index === 0,
      last: index === values.length - 1,
    };
    text = (text ?? "") + body(value, frame);
  });
  return text;
}

/** Handlebars' own blocks and look-ups, for the built-in templates. */
export const templateBasics: Pick<TemplateRun, "get" | "isTruthy" | "each" | "with"> = {
  get: memberOf,
  isTruthy,
  each,
  with: (value, data, body) => (isTruthy(value) || value === 0 ? body(value, data) : undefined),
};
