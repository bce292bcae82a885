import * as z from "../lazy-zod.ts";
import { formatPath, isMapping, parsePath, valueAt } from "../formats/key-path.ts";
import type { KeyPath } from "../formats/key-path.ts";
import { finding } from "../rules/finding.ts";
import type { Finding, Place } from "../rules/finding.ts";
import { topologyRules } from "../rules/topology-rules.ts";
import { name, textLine } from "../topology/fields.ts";
import type { SettingsFile } from "../topology/layer.ts";
import { pathsMatching } from "../topology/patterns.ts";
import { typesOf } from "../topology/schema-walk.ts";
import type { Schema } from "../topology/schema-walk.ts";
import type { Topology } from "../topology/topology.ts";
import { regularExpression } from "./variables.ts";

const demands = ["min", "max", "pattern", "choices", "required"] as const;

export const policySchema = z
  .strictObject({
    path: z.string().trim().min(1).describe("The key that it judges. `*` stands for every name or item."),
    min: z.number().optional().describe("The least number, or the fewest entries of a list or map."),
    max: z.number().optional().describe("The greatest number, or the most entries of a list or map."),
    pattern: regularExpression.optional().describe("A regular expression that the value, or each item, must match."),
    choices: z
      .array(z.union([z.string(), z.number(), z.boolean()]))
      .min(1)
      .optional()
      .describe("The only values that it, or each item, may have."),
    required: z.boolean().optional().describe("Whether it must have a value."),
    environments: z.array(name).min(1).optional().describe("Where it holds. By default, everywhere."),
    reason: textLine.optional().describe("Shown to whoever breaks it."),
  })
  .refine(
    (policy) => demands.some((key) => policy[key] !== undefined),
    `A policy needs at least one of ${demands.join(", ")}.`,
  );

export type Policy = z.infer<typeof policySchema>;

/** The demand that no value of these schemas could meet or break. */
export function unfitDemand(policy: Policy, schemas: readonly Schema[]): string | undefined {
  const types = typesOf(schemas);
  const isCounted = (["number", "array", "record", "unknown"] as const).some((type) => types.has(type));
  if (!isCounted) return (["min", "max"] as const).find((key) => policy[key] !== undefined && !types.has("literal"));
  return undefined;
}

/** Completes "It must …". Text is not repeated, since a pass-through's could be a secret. */
function breachOf({ min, max, pattern, choices, required }: Policy, value: unknown): string | undefined {
  const items = isMapping(value) ? Object.keys(value) : [value].flat();
  if (value === undefined || value === null) return required ? "have a value" : undefined;
  if (required && (value === "" || (Array.isArray(value) && items.length === 0))) return "have a value";
  const size = typeof value === "object" ? items.length : Number(value);
  const bound = (text: string, limit: number): string =>
    typeof value === "object"
      ? `have ${text} ${limit} ${limit === 1 ? "entry" : "entries"}, not ${size}`
      : `be ${text} ${limit}${typeof value === "number" ? `, not ${size}` : ""}`;
  if (min !== undefined && !(size >= min)) return bound("at least", min);
  if (max !== undefined && !(size <= max)) return bound("at most", max);
  const verb = typeof value === "object" ? "have only entries that " : "";
  if (pattern !== undefined && !items.every((item) => new RegExp(pattern).test(String(item))))
    return `${verb}match ${pattern}`;
  if (choices !== undefined && !items.every((item) => choices.some((choice) => String(choice) === String(item))))
    return `${verb}${verb ? "are" : "be"} ${choices.length > 1 ? "one of " : ""}${choices.join(", ")}`;
  return undefined;
}

export interface Judged {
  readonly topology: Topology;
  /** The project's own file, where a value that came from a preset is to be overridden. */
  readonly source: SettingsFile;
  /** Its name in .yo-rc.json, which counts as well as its `environment`. */
  readonly environment: string | undefined;
  readonly sections: readonly string[];
}

interface PolicyHolder {
  readonly source: SettingsFile;
  readonly policies: readonly Policy[];
}

export function policyFindings(presets: readonly PolicyHolder[], judged: Judged): Finding[] {
  const { topology, source, environment, sections } = judged;
  const presetFiles = new Set(presets.map((preset) => preset.source.place([]).file));
  const placeOf = (path: KeyPath): Place => {
    const place = topology.place(path);
    return presetFiles.has(place.file) ? source.place(path) : place;
  };
  return presets.flatMap((preset) =>
    preset.policies.flatMap((policy, index) => {
      const pattern = parsePath(policy.path);
      const [top = ""] = pattern;
      const here = policy.environments?.find((each) => each === environment || each === topology.data.environment);
      const isPartOff = pattern.length > 1 && sections.includes(top) && topology.data[top] === undefined;
      if (isPartOff || topology.broken.has(top) || (policy.environments !== undefined && here === undefined)) return [];
      const { file, line } = preset.source.place(["policies", index]);
      return pathsMatching(topology.data, pattern).flatMap((path) => {
        const breach = breachOf(policy, valueAt(topology.data, path));
        if (breach === undefined) return [];
        const reason = policy.reason === undefined ? "" : ` ${policy.reason.replace(/(?<![.?!])$/, ".")}`;
        const message = `${here === undefined ? "It" : `In ${here}, it`} must ${breach}.${reason}`;
        const fix = `Set ${formatPath(path)} in the topology, or have the policy at ${file}:${line} changed.`;
        return finding(topologyRules.policy, placeOf(path), message, { fix });
      });
    }),
  );
}
