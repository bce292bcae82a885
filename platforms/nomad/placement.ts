import * as z from "../../lib/lazy-zod.ts";
import { textLine, word } from "../../lib/topology/fields.ts";

// Where a Nomad job runs and what it is given.

const withoutValue = ["is_set", "is_not_set"] as const;
const comparisons = [
  "=",
  "!=",
  ">",
  ">=",
  "<",
  "<=",
  "regexp",
  "set_contains",
  "set_contains_any",
  "version",
  "semver",
];

const constraint = z
  .strictObject({
    attribute: word(
      /^((attr|meta|node)(\.[A-Za-z_][\w-]*)+|\$\{(attr|meta|node)(\.[A-Za-z_][\w-]*)+\})$/,
      "a node attribute such as node.class or meta.zone",
    ).describe("The node attribute, such as `node.class` or `meta.zone`."),
    operator: z
      .enum([...comparisons, ...withoutValue])
      .default("=")
      .describe("How it is compared."),
    value: textLine.min(1).optional().describe("What it is compared with."),
  })
  .refine(({ operator, value }) => withoutValue.some((each) => each === operator) === (value === undefined), {
    path: ["value"],
    message: "Every operator needs a value, except is_set and is_not_set, which take none.",
  });

export const constraints = z.array(constraint).default([]);

/** What a task is given, with `memory` MiB by default. */
export function resources(memory: number): z.ZodType<{ cpu: number; memory: number }> {
  return z
    .strictObject({
      cpu: z.int().min(1).max(1_000_000).default(500).describe("CPU, in MHz."),
      memory: z.int().min(10).max(1_000_000).default(memory).describe("Memory, in MiB."),
    })
    .prefault({});
}

export type Constraint = z.infer<typeof constraint>;

/** The constraints with each attribute as Nomad spells it. */
export function interpolated(all: readonly Constraint[]): Constraint[] {
  return all.map(({ attribute, operator, value }) => ({
    attribute: attribute.startsWith("$") ? attribute : `\${${attribute}}`,
    operator,
    value,
  }));
}

/** Text for the heredoc of a task's template. */
export function indented(text: string): string {
  return text.trimEnd().replace(/^(?=.)/gm, " ".repeat(10));
}
