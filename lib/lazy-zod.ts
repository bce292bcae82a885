// The part of zod's API that Keelson uses, built on zod's core. A schema is only a definition until it is first needed.
// The topology has hundreds of keys and a run meets few of them, so building them all was a sixth of its time.
import type * as zod from "zod";
import * as core from "zod/v4/core";
import en from "zod/v4/locales/en.js";

export type * from "zod";
export { regexes, safeParse, toJSONSchema } from "zod/v4/core";

core.config(en());

type Definition = Readonly<Record<string, unknown>> & { readonly type: string };
type Constructor = new (definition: never) => core.$ZodType;
type Shape = Readonly<Record<string, LazySchema>>;
type Context = core.ParseContext<core.$ZodIssue>;
type Check = () => core.$ZodCheck<never>;

const trimming = core._trim();

class LazySchema {
  #built: core.$ZodType | undefined;
  // Many keys have the same form, and a schema never changes, so these are shared.
  #optional: LazySchema | undefined;
  #defaults: Map<unknown, LazySchema> | undefined;

  constructor(
    private readonly make: Constructor | LazySchema,
    private readonly definition: Definition,
    private readonly checks: readonly Check[] = [],
    readonly description?: string,
  ) {}

  /** All that zod itself reads of a schema. */
  get _zod(): core.$ZodType["_zod"] {
    return (this.#built ??= this.#build())._zod;
  }

  get shape(): Shape {
    return this.definition.shape as Shape;
  }

  parse(data: unknown, context?: Context): unknown {
    return core.parse(asCore(this), data, context);
  }

  safeParse(data: unknown, context?: Context): unknown {
    return core.safeParse(asCore(this), data, context);
  }

  describe(description: string): LazySchema {
    return new LazySchema(this, this.definition, this.checks, description);
  }

  optional(): LazySchema {
    return (this.#optional ??= new LazySchema(core.$ZodOptional, { type: "optional", innerType: this }));
  }

  nullable(): LazySchema {
    return new LazySchema(core.$ZodNullable, { type: "nullable", innerType: this });
  }

  readonly(): LazySchema {
    return new LazySchema(core.$ZodReadonly, { type: "readonly", innerType: this });
  }

  default(value: unknown): LazySchema {
    const schema = this.#defaults?.get(value) ?? new LazySchema(core.$ZodDefault, filling("default", this, value));
    (this.#defaults ??= new Map()).set(value, schema);
    return schema;
  }

  prefault(value: unknown): LazySchema {
    return new LazySchema(core.$ZodPrefault, filling("prefault", this, value));
  }

  partial(): LazySchema {
    return this.#withKeys(Object.entries(this.shape).map(([key, schema]) => [key, schema.optional()]));
  }

  extend(shape: Shape): LazySchema {
    return this.#withKeys([...Object.entries(this.shape), ...Object.entries(shape)]);
  }

  pick(keys: Record<string, true>): LazySchema {
    return this.#withKeys(Object.entries(this.shape).filter(([key]) => key in keys));
  }

  omit(keys: Record<string, true>): LazySchema {
    return this.#withKeys(Object.entries(this.shape).filter(([key]) => !(key in keys)));
  }

  trim(): LazySchema {
    return this.#checked(() => trimming);
  }

  toLowerCase(): LazySchema {
    return this.#checked(core._toLowerCase);
  }

  overwrite(change: (value: unknown) => unknown): LazySchema {
    return this.#checked(() => core._overwrite(change));
  }

  regex(pattern: RegExp, message?: string): LazySchema {
    return this.#checked(() => core._regex(pattern, message));
  }

  refine(isValid: (value: unknown) => unknown, message?: string | core.$ZodCustomParams): LazySchema {
    return this.#checked(() => core._refine(core.$ZodCustom, isValid, message));
  }

  superRefine(
    judge: (value: unknown, context: core.$RefinementCtx) => void,
    when?: core.$ZodSuperRefineParams,
  ): LazySchema {
    return this.#checked(() => core._superRefine(judge, when));
  }

  min(least: number, message?: string): LazySchema {
    return this.#checked(() => (this.definition.type === "number" ? core._gte : core._minLength)(least, message));
  }

  max(most: number, message?: string): LazySchema {
    return this.#checked(() => (this.definition.type === "number" ? core._lte : core._maxLength)(most, message));
  }

  #coreClass(): Constructor {
    return this.make instanceof LazySchema ? this.make.#coreClass() : this.make;
  }

  #checked(check: Check): LazySchema {
    return new LazySchema(this.#coreClass(), this.definition, [...this.checks, check], this.description);
  }

  #withKeys(entries: readonly (readonly [string, LazySchema])[]): LazySchema {
    return new LazySchema(core.$ZodObject, { ...this.definition, shape: Object.fromEntries(entries) }, this.checks);
  }

  #build(): core.$ZodType {
    const { make, definition, checks, description } = this;
    if (description !== undefined) core.globalRegistry.add(asCore(this), { description });
    if (make instanceof LazySchema) return asCore(make);
    return new make(
      (checks.length === 0 ? definition : { ...definition, checks: checks.map((check) => check()) }) as never,
    );
  }
}

const asCore = (schema: LazySchema): core.$ZodType => schema as unknown as core.$ZodType;

/** Each parse gets its own copy of a map or a list. */
function filling(type: string, innerType: LazySchema, value: unknown): Definition {
  if (typeof value !== "object") return { type, innerType, defaultValue: value };
  return {
    type,
    innerType,
    get defaultValue() {
      return core.util.shallowClone(value);
    },
  };
}

/** It has the type of zod's own function. To use another of zod's methods, add it to the class above. */
function maker<Name extends keyof typeof zod>(
  make: Constructor,
  define: (...values: never[]) => Definition,
): (typeof zod)[Name] {
  let plain: LazySchema | undefined;
  const lazy = (...values: never[]): LazySchema => {
    if (values.length === 0) return (plain ??= new LazySchema(make, define()));
    // zod's functions take a message after their own arguments.
    return new LazySchema(make, {
      ...define(...values),
      ...core.util.normalizeParams<string | object | undefined>(values[define.length]),
    });
  };
  return lazy as (typeof zod)[Name];
}

const never = new LazySchema(core.$ZodNever, { type: "never" });

export const string = maker<"string">(core.$ZodString, () => ({ type: "string" }));
export const boolean = maker<"boolean">(core.$ZodBoolean, () => ({ type: "boolean" }));
export const number = maker<"number">(core.$ZodNumber, () => ({ type: "number" }));
export const int = maker<"int">(core.$ZodNumberFormat, () => ({
  type: "number",
  check: "number_format",
  format: "safeint",
}));
export const unknown = maker<"unknown">(core.$ZodUnknown, () => ({ type: "unknown" }));
export const literal = maker<"literal">(core.$ZodLiteral, (value) => ({ type: "literal", values: [value].flat() }));
const oneOf = maker<"enum">(core.$ZodEnum, (values: readonly string[]) => ({
  type: "enum",
  entries: Object.fromEntries(values.map((value) => [value, value])),
}));
export { oneOf as enum };

export const array = maker<"array">(core.$ZodArray, (element) => ({ type: "array", element }));
export const record = maker<"record">(core.$ZodRecord, (keyType, valueType) => ({
  type: "record",
  keyType,
  valueType,
}));
export const object = maker<"object">(core.$ZodObject, (shape) => ({ type: "object", shape }));
export const strictObject = maker<"strictObject">(core.$ZodObject, (shape) => ({
  type: "object",
  shape,
  catchall: never,
}));
export const looseObject = maker<"looseObject">(core.$ZodObject, (shape) => ({
  type: "object",
  shape,
  catchall: unknown(),
}));
export const union = maker<"union">(core.$ZodUnion, (options) => ({ type: "union", options }));
export const discriminatedUnion = maker<"discriminatedUnion">(
  core.$ZodDiscriminatedUnion,
  (discriminator, options) => ({
    type: "union",
    discriminator,
    options,
  }),
);
