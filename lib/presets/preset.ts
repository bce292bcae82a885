import * as z from "../lazy-zod.ts";
import { Refusal, refuseOnErrors } from "../errors.ts";
import type { Generator } from "../generator.ts";
import { finding } from "../rules/finding.ts";
import { suggestion } from "../rules/nearest.ts";
import { topologyRules } from "../rules/topology-rules.ts";
import { isMapping, leavesOf, parsePath } from "../formats/key-path.ts";
import type { KeyPath, Mapping } from "../formats/key-path.ts";
import { word } from "../topology/fields.ts";
import { layerOf } from "../topology/layer.ts";
import type { Layer, SettingsFile } from "../topology/layer.ts";
import { schemaProblems, wordIssue } from "../topology/schema-problems.ts";
import { keysOf, schemasAt, typesOf } from "../topology/schema-walk.ts";
import type { Schema } from "../topology/schema-walk.ts";
import { references, topologyVersion } from "../topology/schema.ts";
import { policySchema, unfitDemand } from "./policies.ts";
import { variablesSchema } from "./variables.ts";

export const presetFileName = "keelson-preset.yaml";

const settings = z.record(z.string(), z.unknown()).default({});

const outputPaths = z
  .array(word(/^(?!!|(.*\/)?\.\.(\/|$))[^\\\n]+$/, "a path inside the output folder, with forward slashes"))
  .default([]);

export const presetSchema = z.strictObject({
  version: z.literal(topologyVersion).default(topologyVersion).describe("The preset format."),
  description: z.string().optional().describe("What the preset is for."),
  extends: references.optional().describe("Files, preset folders or installed npm packages to start from, in order."),
  parts: z.array(z.string().trim()).default([]).describe("Switched on when a project starts from this preset."),
  vars: variablesSchema.default({}).describe("Asked in the interview, kept under `vars`, and seen by templates."),
  defaults: settings.describe("Settings that a project may change."),
  locked: settings.describe("Settings that a project may not change."),
  sealed: z.array(z.string()).default([]).describe("Key paths beneath which only what is locked may be set."),
  policies: z.array(policySchema).default([]).describe("Limits on what a project may choose."),
  protected: outputPaths.describe("Files and folders that `keelson check` fails on if they are edited or deleted."),
  root: outputPaths.describe("Extra files that stand once, at the root, in a repository with environments."),
  answered: z.array(z.string()).default([]).describe("Key paths that the interview skips."),
  copied: z.record(z.string(), z.string()).default({}).describe("Kept by `keelson preset copy-template`."),
});

export interface Preset extends Omit<z.infer<typeof presetSchema>, "answered" | "sealed"> {
  /** The folder that holds its templates/ and files/. A preset that is one file has none. */
  readonly folder: string | undefined;
  readonly source: SettingsFile;
  /** Key paths that the interview skips. `*` matches any name. */
  readonly answered: readonly KeyPath[];
  readonly sealed: readonly KeyPath[];
}

/** A topology has `vars` too, but it holds values where a preset holds declarations. */
export function looksLikePreset(data: Mapping): boolean {
  const declares = isMapping(data.vars) && Object.values(data.vars).some(isMapping);
  return (
    declares ||
    ["defaults", "locked", "answered", "parts", "sealed", "policies", "protected"].some((key) =>
      Object.hasOwn(data, key),
    )
  );
}

/** The first key along `path` that the schema lacks. A section that no project has switched on is never parsed. */
function unknownPart(schema: Schema, path: KeyPath): { path: KeyPath; fix: string } | undefined {
  const index = path.findIndex((_, position) => schemasAt(schema, path.slice(0, position + 1)).length === 0);
  if (index === -1) return undefined;
  return {
    path: path.slice(0, index + 1),
    fix: suggestion(String(path[index]), keysOf(schemasAt(schema, path.slice(0, index)))),
  };
}

/** The schema knows a list's items by number. */
function throughLists(schema: Schema, pattern: KeyPath): KeyPath {
  return pattern.reduce<KeyPath>(
    (path, key) => [...path, key === "*" && typesOf(schemasAt(schema, path)).has("array") ? 0 : key],
    [],
  );
}

function partsOf(written: readonly string[], source: SettingsFile, generators: readonly Generator[]): string[] {
  const parts = generators.filter(({ key }) => key !== undefined);
  const found = written.map((part) => parts.find(({ name, key }) => name === part || key === part)?.name);
  const known = parts.map(({ name }) => name);
  refuseOnErrors(
    written.flatMap((part, index) =>
      found[index] === undefined
        ? finding(topologyRules.invalid, source.place(["parts", index]), `There is no part "${part}".`, {
            fix: suggestion(part, known),
          })
        : [],
    ),
  );
  return found.filter((name) => name !== undefined);
}

export function readPreset(source: SettingsFile, folder: string | undefined, generators: readonly Generator[]): Preset {
  const { defaults, locked, ...rest } = source.data;
  const header = layerOf({ ...source, data: rest }, presetSchema);
  const written = { ...header.data, defaults: defaults ?? {}, locked: locked ?? {} };
  const result = presetSchema.safeParse(written, { error: wordIssue });
  if (!result.success) {
    const problems = schemaProblems(result.error.issues, presetSchema, written);
    throw new Refusal(
      problems.map(({ rule, path, message, fix }) => finding(rule, source.place(path), message, { fix })),
    );
  }
  refuseOnErrors(header.findings.filter(({ path }) => /^(vars|policies)/.test(path ?? "")));
  const { answered, sealed, parts } = result.data;
  return {
    ...result.data,
    folder,
    source,
    answered: answered.map(parsePath),
    sealed: sealed.map(parsePath),
    parts: partsOf(parts, source, generators),
  };
}

/** Its defaults and its locks. It is refused if it names a key that the schema lacks. */
export function presetLayers(preset: Preset, schema: Schema): Layer[] {
  const { source, answered, sealed, policies } = preset;
  const layers = (["defaults", "locked"] as const).map((role) =>
    layerOf(
      {
        data: preset[role],
        place: (path) => ({ ...source.place([role, ...path]) }),
        isBare: (path) => source.isBare([role, ...path]),
        spellsNull: (path) => source.spellsNull?.([role, ...path]) === true,
      },
      schema,
      role,
    ),
  );
  const named = [
    ...layers.flatMap((layer) => leavesOf(layer.data).map(([path]) => ({ path, place: layer.place }))),
    ...answered.map((path, index) => ({ path, place: () => source.place(["answered", index]) })),
    ...sealed.map((path, index) => ({ path, place: () => source.place(["sealed", index]) })),
    ...policies.map(({ path }, index) => ({
      path: throughLists(schema, parsePath(path)),
      place: () => source.place(["policies", index, "path"]),
    })),
  ];
  const findings = named.flatMap(({ path, place }) => {
    const unknown = unknownPart(schema, path);
    if (unknown === undefined) return [];
    return [
      finding(topologyRules.unknownKey, place(unknown.path), `"${unknown.path.at(-1)}" is not a known key.`, {
        fix: unknown.fix,
      }),
    ];
  });
  refuseOnErrors(findings);
  refuseOnErrors(
    policies.flatMap((policy, index) => {
      const unfit = unfitDemand(policy, schemasAt(schema, throughLists(schema, parsePath(policy.path))));
      const message = `${policy.path} is not a number, a list or a collection, so it has no ${unfit}.`;
      const fix = "Use `pattern` or `choices`.";
      return unfit === undefined
        ? []
        : finding(topologyRules.invalid, source.place(["policies", index, unfit]), message, { fix });
    }),
  );
  return layers.map((layer) => (layer.role === "locked" ? { ...layer, sealed } : layer));
}
