import fc from "fast-check";
import { expect, it } from "vitest";
import * as zod from "zod";
import * as lazy from "../../lib/lazy-zod.ts";
import { seeded } from "../support/cases.ts";

function schemaFrom(z) {
  const word = z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[a-z]+$/, "Letters only.")
    .describe("A word.");
  const limits = z.strictObject({ low: z.int().min(1).max(3).default(2), high: z.number().nullable() });
  const lacksName = ({ name }, context) =>
    name === undefined && context.addIssue({ code: "custom", message: "No name." });
  return z
    .strictObject({
      name: word.max(3).optional(),
      alias: word.default("none").describe("Another name."),
      tags: z
        .array(word.refine((text) => text !== "no", "Not that."))
        .min(1)
        .max(2)
        .default([]),
      limits: limits.partial().prefault({}).describe("The limits."),
      more: limits
        .omit({ high: true })
        .extend({ on: z.boolean().default(false) })
        .optional(),
      mode: z.union([z.enum(["a", "b"]), z.literal(1), z.record(word, z.unknown())], "No such mode.").optional(),
    })
    .superRefine(lacksName, { when: () => true });
}

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(" A ", "a", "no", "long", "1", "", 0, 1, 2.5, 4, true, null),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom("low", "high", "on"), tie("value"), { maxKeys: 2, noNullPrototype: true }),
  ),
}));
const keys = fc.constantFrom("name", "alias", "tags", "limits", "more", "mode", "other");

it("gives the data and the issues that zod itself gives", () => {
  const schemas = [lazy, zod].map(schemaFrom);
  fc.assert(
    fc.property(fc.dictionary(keys, value, { maxKeys: 2, noNullPrototype: true }), (input) => {
      const [own, theirs] = schemas.map((schema) => schema.safeParse(input));

      expect([own.data, own.error?.issues]).toEqual([theirs.data, theirs.error?.issues]);
    }),
    seeded(1000),
  );
});

it("gives the JSON Schema that zod itself gives", () => {
  const [own, theirs] = [lazy, zod].map((z) => z.toJSONSchema(schemaFrom(z), { io: "input" }));

  expect(own).toEqual(theirs);
});

it("builds nothing inside a block that is left out", () => {
  const broken = lazy.discriminatedUnion("kind", undefined);
  const schema = lazy.strictObject({ block: lazy.strictObject({ broken }).optional() });

  expect(schema.parse({})).toEqual({});
  expect(() => schema.parse({ block: {} })).toThrow(TypeError);
});
