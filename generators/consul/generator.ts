import type { Generator } from "../../lib/generator.ts";
import { consulChanges } from "./changes.ts";
import { checkConsul } from "./checks.ts";
import { declareConsul } from "./declaration.ts";
import { consulFiles } from "./files.ts";
import { consulModel } from "./model.ts";
import type { ConsulModel } from "./model.ts";
import { consulQuestions } from "./questions.ts";
import { rules } from "./rules.ts";
import { consulSchema } from "./schema.ts";
import type { ConsulSection } from "./schema.ts";

export const consul: Generator<ConsulSection, ConsulModel> = {
  name: "consul",
  key: "consul",
  summary: "Consul on Kubernetes: Helm values and config entries",
  schema: consulSchema,
  rules: Object.values(rules),
  questions: consulQuestions,
  model: consulModel,
  check: checkConsul,
  changes: consulChanges,
  declare: declareConsul,
  files: consulFiles,
  lint: () => import("./lint.ts"),
};
