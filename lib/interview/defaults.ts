import { isDeepStrictEqual } from "node:util";
import * as z from "../lazy-zod.ts";
import { valueAt } from "../formats/key-path.ts";
import type { KeyPath } from "../formats/key-path.ts";
import { defaultOf, schemasAt } from "../topology/schema-walk.ts";
import type { Schema } from "../topology/schema-walk.ts";
import type { Draft } from "./draft.ts";

// A line that repeats a built-in default says nothing today, and shuts out a preset's default tomorrow.

export function isBuiltInDefault(schema: Schema, path: KeyPath, value: unknown): boolean {
  const schemas = schemasAt(schema, path);
  return (
    value !== undefined && schemas.length > 0 && schemas.every((each) => isDeepStrictEqual(defaultOf([each]), value))
  );
}

/** Removes a key, and each map above it that is left saying nothing. A part or a named entry stays. */
export function removeDefault(draft: Draft, schema: Schema, path: KeyPath): void {
  draft.set(path, undefined);
  const parent = path.slice(0, -1);
  const isIdle = isDeepStrictEqual(valueAt(draft.source.data, parent), {}) && isBuiltInDefault(schema, parent, {});
  if (isIdle && typeof parent.at(-1) === "string" && !draft.hasComment(parent)) removeDefault(draft, schema, parent);
}

/** The same for a default that only a model knows. A key that its siblings need goes only when it has none. */
export function removeImplied(draft: Draft, schema: Schema, path: KeyPath): void {
  const parent = path.slice(0, -1);
  const isOptional = (at: KeyPath): boolean =>
    schemasAt(schema, at).every((each) => z.safeParse(each, undefined).success);
  if (isOptional(path)) return removeDefault(draft, schema, path);
  const isAlone = Object.keys(valueAt(draft.source.data, parent) ?? {}).length === 1;
  if (isAlone && isOptional(parent) && !draft.hasComment(parent)) removeDefault(draft, schema, parent);
}
