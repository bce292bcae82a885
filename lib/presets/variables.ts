import * as z from "../lazy-zod.ts";
import { textLine } from "../topology/fields.ts";
import { wordIssue } from "../topology/schema-problems.ts";
import { variableName } from "../topology/schema.ts";
import type { TopologySchema } from "../topology/schema.ts";

export const regularExpression = z.string().refine((text) => {
  try {
    return Boolean(new RegExp(text));
  } catch {
    return false;
  }
}, "It must be a regular expression, as JavaScript reads one.");

const declaration = z.strictObject({
  description: textLine.optional().describe("What the interview and the editor say about it."),
  type: z
    .enum(["string", "number", "boolean", "list"])
    .optional()
    .describe("By default the type of `default` or `choices`, or else `string`. A list holds text."),
  default: z.unknown().optional().describe("Without one, every project must give a value."),
  choices: z
    .array(z.union([textLine, z.number()]))
    .min(1)
    .optional()
    .describe("The only values that it may have."),
  pattern: regularExpression.optional().describe("A regular expression that its text must match."),
  min: z.number().optional().describe("The least number."),
  max: z.number().optional().describe("The greatest number."),
});

export type Variable = z.infer<typeof declaration>;

function typeOf({ type, default: fallback, choices }: Variable): NonNullable<Variable["type"]> {
  const sample = fallback ?? choices?.[0];
  if (type !== undefined) return type;
  if (Array.isArray(sample)) return "list";
  if (typeof sample === "number") return "number";
  return typeof sample === "boolean" ? "boolean" : "string";
}

function valueSchema(variable: Variable): z.ZodType {
  const { choices, pattern, min, max } = variable;
  const type = typeOf(variable);
  if (type === "boolean") return z.boolean();
  if (type === "number") {
    if (choices !== undefined) return z.literal(choices.map(Number));
    const bounded = min === undefined ? z.number() : z.number().min(min);
    return max === undefined ? bounded : bounded.max(max);
  }
  const free = pattern === undefined ? textLine : textLine.regex(new RegExp(pattern), `It must match ${pattern}.`);
  const text = choices === undefined ? free : z.enum(choices.map(String));
  return type === "list" ? z.array(text) : text;
}

const keysByType = {
  string: ["choices", "pattern"],
  list: ["choices", "pattern"],
  number: ["choices", "min", "max"],
  boolean: [],
} as const satisfies Record<string, readonly (keyof Variable)[]>;

const checkedDeclaration = declaration.superRefine(
  (variable, context) => {
    const complain = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
    const type = typeOf(variable);
    const fitting: readonly string[] = keysByType[type];
    for (const key of ["choices", "pattern", "min", "max"] as const)
      if (variable[key] !== undefined && !fitting.includes(key)) complain(key, `A ${type} variable takes no ${key}.`);
    if (type === "number" && variable.choices?.some((choice) => typeof choice !== "number"))
      complain("choices", "The choices of a number variable must be numbers.");
    if (variable.default === undefined) return;
    const [issue] = valueSchema(variable).safeParse(variable.default, { error: wordIssue }).error?.issues ?? [];
    if (issue !== undefined) complain("default", issue.message);
  },
  { when: ({ issues }) => issues.length === 0 },
);

export const variablesSchema = z.record(variableName, checkedDeclaration);

/** The topology's schema, with `vars` holding exactly these variables. */
export function withVariables(schema: TopologySchema, variables: ReadonlyMap<string, Variable>): TopologySchema {
  const shape = [...variables].map(([name, variable]) => {
    const value = valueSchema(variable);
    const filled = variable.default === undefined ? value : value.default(variable.default);
    return [
      name,
      variable.description === undefined ? filled : filled.describe(variable.description.replace(/(?<![.?!])$/, ".")),
    ];
  });
  const vars = z.strictObject(Object.fromEntries(shape));
  return schema.extend({ vars: variables.size === 0 ? vars.optional() : vars.prefault({}) });
}
