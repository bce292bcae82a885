import type { Generator } from "../../lib/generator.ts";
import { terraformModel } from "./model.ts";
import type { TerraformModel } from "./model.ts";
import { terraformSchema } from "./schema.ts";
import type { TerraformSection } from "./schema.ts";

// A placeholder that fixes the name, the key and the model that other generators read. It renders nothing yet.
export const terraform: Generator<TerraformSection, TerraformModel> = {
  name: "terraform",
  key: "terraform",
  summary: "Terraform that installs Consul and the charts",
  needsOneOf: ["consul", "probe-auth"],
  schema: terraformSchema,
  rules: [],
  questions: async () => {},
  model: terraformModel,
  check: () => {},
  declare: () => ({}),
  files: () => [],
};
