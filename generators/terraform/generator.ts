import * as z from "zod";
import type { Generator } from "../../lib/generator.ts";
import type { TerraformModel } from "./model.ts";

// A placeholder that fixes the name, the key and the model that other generators read. It renders nothing yet.
export const terraform: Generator<unknown, TerraformModel> = {
  name: "terraform",
  key: "terraform",
  summary: "Terraform that installs Consul and the charts",
  needsOneOf: ["consul", "probe-auth"],
  schema: z.record(z.string(), z.unknown()),
  rules: [],
  questions: async () => {},
  model: () => ({ backendFor: () => undefined }),
  check: () => {},
  declare: () => ({}),
  files: () => [],
};
