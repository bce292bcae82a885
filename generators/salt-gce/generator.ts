import * as z from "zod";
import type { Generator } from "../../lib/generator.ts";
import type { SaltGceModel } from "./model.ts";

// A placeholder that fixes the name, the key and the model that other generators read. It renders nothing yet.
export const saltGce: Generator<unknown, SaltGceModel> = {
  name: "salt-gce",
  key: "saltGce",
  summary: "A Salt master and salt-cloud on Compute Engine",
  schema: z.record(z.string(), z.unknown()),
  rules: [],
  questions: async () => {},
  model: () => ({}),
  check: () => {},
  declare: () => ({}),
  files: () => [],
};
