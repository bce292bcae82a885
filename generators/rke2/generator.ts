import * as z from "zod";
import type { Generator } from "../../lib/generator.ts";
import type { Rke2Model } from "./model.ts";

// A placeholder that fixes the name, the key and the model that other generators read. It renders nothing yet.
export const rke2: Generator<unknown, Rke2Model> = {
  name: "rke2",
  key: "rke2",
  summary: "RKE2 bootstrap scripts",
  schema: z.record(z.string(), z.unknown()),
  rules: [],
  questions: async () => {},
  model: () => ({ clusters: new Map() }),
  check: () => {},
  declare: () => ({}),
  files: () => [],
};
