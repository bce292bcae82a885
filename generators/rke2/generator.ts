import type { Generator } from "../../lib/generator.ts";
import { rke2Model } from "./model.ts";
import type { Rke2Model } from "./model.ts";
import { rke2Schema } from "./schema.ts";
import type { Rke2Section } from "./schema.ts";

export const rke2: Generator<Rke2Section, Rke2Model> = {
  name: "rke2",
  key: "rke2",
  summary: "RKE2 bootstrap scripts",
  schema: rke2Schema,
  rules: [],
  questions: async () => {},
  model: rke2Model,
  check: () => {},
  declare: () => ({}),
  files: () => [],
};
