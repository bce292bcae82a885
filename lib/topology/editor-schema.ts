import * as z from "../lazy-zod.ts";
import { isMapping, valueAt } from "../formats/key-path.ts";
import type { Mapping } from "../formats/key-path.ts";

// An editor sees one file, so its JSON Schema must not ask for what another file supplies.

/** Stands for inherited data in which every key may be. */
const everything = Symbol("everything");

const childOf = (given: readonly unknown[], key?: string): unknown[] =>
  given.flatMap((each) => {
    if (each === everything) return [each];
    if (!isMapping(each)) return [];
    return key === undefined ? Object.values(each) : [valueAt(each, [key])].filter((value) => value !== undefined);
  });

/** What is inherited need not be written, and may be removed with `null`. Lists replace, so their items stay whole. */
function relaxed(schema: unknown, given: readonly unknown[], isTop = false): unknown {
  if (!isMapping(schema) || given.length === 0) return schema;
  const { properties, additionalProperties, required, minProperties: _, oneOf, anyOf = oneOf, ...rest } = schema;
  const result: Mapping = rest;
  if (isMapping(properties)) {
    const entries = Object.entries(properties).map(([key, child]) => [key, relaxed(child, childOf(given, key))]);
    result.properties = Object.fromEntries(entries);
  }
  if (additionalProperties !== undefined) result.additionalProperties = relaxed(additionalProperties, childOf(given));
  const open = Array.isArray(required) ? required.filter((key: string) => childOf(given, key).length === 0) : [];
  if (open.length > 0) result.required = open;
  if (Array.isArray(anyOf)) result.anyOf = anyOf.map((option) => relaxed(option, given));
  if (isTop || "const" in rest || rest.type === undefined) return result;
  if (Array.isArray(rest.enum)) result.enum = [...rest.enum, null];
  return { ...result, type: [rest.type, "null"].flat() };
}

export const jsonSchemaOf = (schema: z.core.$ZodType): Mapping =>
  z.toJSONSchema(schema, { io: "input", target: "draft-7" });

/** For a file that others complete, such as the one that environments share. */
export const partialSchema = (whole: Mapping): Mapping => relaxed(whole, [everything], true) as Mapping;

/** For a topology that extends files which give `given`. `typed` has the presets' variables. */
export function schemaAfter(whole: Mapping, given: readonly Mapping[], typed: z.ZodObject): Mapping {
  const { properties } = jsonSchemaOf(typed.pick({ vars: true }));
  const withVariables = { ...whole, properties: { ...(whole.properties as Mapping), ...(properties as Mapping) } };
  return relaxed(withVariables, given, true) as Mapping;
}
