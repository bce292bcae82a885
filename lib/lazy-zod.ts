// The part of zod's API that Keelson uses, with each schema built on zod/mini when it is first needed.
// The topology has hundreds of keys and a run meets few of them, so building them all was a sixth of its time.
import type * as zod from "zod";
import en from "zod/v4/locales/en.js";
import * as mini from "zod/mini";

export type * from "zod";
export { regexes, safeParse, toJSONSchema } from "zod/mini";

mini.config(en());

type Built = mini.ZodMiniType;
type Check = (base: Built) => mini.core.$ZodCheck<never>;
type Message = string | mini.core.$ZodCustomParams;

const isNumber = (base: Built): boolean => base.def.type === "number";

const trimmed = mini.trim();

class LazySchema {
  #built: Built | undefined;
  // Many keys have the same form, and a schema never changes, so these are shared.
  #optional: LazySchema | undefined;
  #defaults: Map<unknown, LazySchema> | undefined;

  constructor(
    private readonly base: () => Built,
    private readonly checks: readonly Check[] = [],
    readonly description?: string,
  ) {}

  /** All that zod itself reads of a schema. */
  get _zod(): Built["_zod"] {
    return this.#build()._zod;
  }

  get shape(): mini.core.$ZodShape {
    return this.#object().shape;
  }

  parse(data: unknown, context?: mini.core.ParseContext<mini.core.$ZodIssue>): unknown {
    return this.#build().parse(data, context);
  }

  safeParse(data: unknown, context?: mini.core.ParseContext<mini.core.$ZodIssue>): unknown {
    return this.#build().safeParse(data, context);
  }

  describe(description: string): LazySchema {
    return new LazySchema(() => this.#build(), [], description);
  }

  optional(): LazySchema {
    return (this.#optional ??= new LazySchema(() => mini.optional(asBuilt(this))));
  }

  nullable(): LazySchema {
    return new LazySchema(() => mini.nullable(asBuilt(this)));
  }

  readonly(): LazySchema {
    return new LazySchema(() => mini.readonly(asBuilt(this)));
  }

  default(value: NonNullable<unknown>): LazySchema {
    const schema = this.#defaults?.get(value) ?? new LazySchema(() => mini._default(asBuilt(this), value));
    (this.#defaults ??= new Map()).set(value, schema);
    return schema;
  }

  prefault(value: NonNullable<unknown>): LazySchema {
    return new LazySchema(() => mini.prefault(asBuilt(this), value));
  }

  partial(): LazySchema {
    return new LazySchema(() => mini.partial(this.#object()));
  }

  extend(shape: mini.core.$ZodShape): LazySchema {
    return new LazySchema(() => mini.extend(this.#object(), shape));
  }

  pick(keys: Record<string, true>): LazySchema {
    return new LazySchema(() => mini.pick(this.#object(), keys));
  }

  omit(keys: Record<string, true>): LazySchema {
    return new LazySchema(() => mini.omit(this.#object(), keys));
  }

  trim(): LazySchema {
    return this.#checked(() => trimmed);
  }

  toLowerCase(): LazySchema {
    return this.#checked(() => mini.toLowerCase());
  }

  overwrite(change: (value: unknown) => unknown): LazySchema {
    return this.#checked(() => mini.overwrite(change));
  }

  regex(pattern: RegExp, message?: string): LazySchema {
    return this.#checked(() => mini.regex(pattern, message));
  }

  refine(isValid: (value: unknown) => unknown, message?: Message): LazySchema {
    return this.#checked(() => mini.refine(isValid, message));
  }

  superRefine(judge: (value: unknown, context: mini.core.$RefinementCtx) => void): LazySchema {
    return this.#checked(() => mini.superRefine(judge));
  }

  min(least: number, message?: string): LazySchema {
    return this.#checked((base) => (isNumber(base) ? mini.gte(least, message) : mini.minLength(least, message)));
  }

  max(most: number, message?: string): LazySchema {
    return this.#checked((base) => (isNumber(base) ? mini.lte(most, message) : mini.maxLength(most, message)));
  }

  #checked(check: Check): LazySchema {
    const base = this.checks.length === 0 ? (): Built => this.#build() : this.base;
    return new LazySchema(base, [...this.checks, check], this.description);
  }

  #object(): mini.ZodMiniObject {
    return this.#build() as mini.ZodMiniObject;
  }

  #build(): Built {
    if (this.#built !== undefined) return this.#built;
    if (this.description !== undefined) mini.globalRegistry.add(asBuilt(this), { description: this.description });
    const base = this.base();
    const checks = this.checks.map((check) => check(base) as mini.core.$ZodCheck<unknown>);
    return (this.#built = checks.length === 0 ? base : base.check(...checks));
  }
}

const asBuilt = (schema: LazySchema): Built => schema as unknown as Built;

/** It has the type of zod's own function. To use another of zod's methods, add it to the class above. */
function lazily<Name extends keyof typeof zod>(make: (...values: never[]) => Built): (typeof zod)[Name] {
  const plain = new LazySchema(make);
  const lazy = (...values: never[]): LazySchema =>
    values.length === 0 ? plain : new LazySchema(() => make(...values));
  return lazy as (typeof zod)[Name];
}

export const array = lazily<"array">(mini.array);
export const boolean = lazily<"boolean">(mini.boolean);
export const discriminatedUnion = lazily<"discriminatedUnion">(mini.discriminatedUnion);
export const int = lazily<"int">(mini.int);
export const literal = lazily<"literal">(mini.literal);
export const looseObject = lazily<"looseObject">(mini.looseObject);
export const number = lazily<"number">(mini.number);
export const object = lazily<"object">(mini.object);
export const record = lazily<"record">(mini.record);
export const strictObject = lazily<"strictObject">(mini.strictObject);
export const string = lazily<"string">(mini.string);
export const union = lazily<"union">(mini.union);
export const unknown = lazily<"unknown">(mini.unknown);
const oneOf = lazily<"enum">(mini.enum);
export { oneOf as enum };
