import * as z from "../lazy-zod.ts";
import type { Generator } from "../generator.ts";
import { jsonSchemaOf } from "./editor-schema.ts";
import { word } from "./fields.ts";

export const topologyVersion = 1;

export const references = z.union([z.string().trim().min(1), z.array(z.string().trim().min(1))]);

export const variableName = word(
  /^[A-Za-z][\w-]*$/,
  "letters, digits, hyphens and underscores, starting with a letter",
);

const prettierOptions = z
  .strictObject({
    printWidth: z.int().min(1).describe("The line length that prettier aims for."),
    tabWidth: z.int().min(1).max(16).describe("Spaces per level of indentation."),
    useTabs: z.boolean().describe("Indent JSON with tabs."),
    singleQuote: z.boolean().describe("Prefer single quotes in YAML."),
    bracketSpacing: z.boolean().describe("Put spaces inside braces."),
    proseWrap: z.enum(["always", "never", "preserve"]).describe("How prose is wrapped."),
  })
  .partial();

export type PrettierOptions = z.infer<typeof prettierOptions>;
export const prettierKeys: readonly string[] = Object.keys(prettierOptions.shape);

const engineShape = {
  version: z.literal(topologyVersion).default(topologyVersion).describe("The topology format."),
  extends: references.optional().describe("Files, preset folders or installed npm packages to start from, in order."),
  allow: z.array(z.string().trim()).default([]).describe("Rule ids whose refusal becomes a warning."),
  prettier: prettierOptions.optional().describe("A team's prettier options, applied to the Markdown, JSON and YAML."),
  vars: z.record(variableName, z.unknown()).optional().describe("Values for the variables that the presets declare."),
};

export type EngineSettings = z.infer<z.ZodObject<typeof engineShape>>;
export type TopologySchema = z.ZodObject<Record<string, z.ZodType>, z.core.$strict>;

/** The top-level keys that a generator owns. */
export function shapeOf(generator: Generator): Record<string, z.ZodType> {
  return generator.key === undefined
    ? (generator.schema as TopologySchema).shape
    : { [generator.key]: generator.schema.optional() };
}

export function topologySchema(generators: readonly Generator[]): TopologySchema {
  return z.strictObject(Object.assign({ ...engineShape }, ...generators.map(shapeOf)));
}

export function jsonSchema(generators: readonly Generator[]): Record<string, unknown> {
  const schema = jsonSchemaOf(topologySchema(generators));
  return {
    ...schema,
    title: "Keelson topology",
    patternProperties: { "^x-": { description: "A place for YAML anchors." } },
  };
}
