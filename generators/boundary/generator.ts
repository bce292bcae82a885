import * as z from "zod";
import type { Generator } from "../../lib/generator.ts";
import type { BoundaryModel } from "./model.ts";

// A placeholder that fixes the name, the key and the model that other generators read. It renders nothing yet.
export const boundary: Generator<unknown, BoundaryModel> = {
  name: "boundary",
  key: "boundary",
  summary: "Boundary jobs for Nomad",
  schema: z.record(z.string(), z.unknown()),
  rules: [],
  questions: async () => {},
  model: () => ({}),
  check: () => {},
  declare: () => ({}),
  files: () => [],
};
