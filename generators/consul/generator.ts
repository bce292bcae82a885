import * as z from "zod";
import type { Generator } from "../../lib/generator.ts";
import type { ConsulModel } from "./model.ts";

// A placeholder that fixes the name, the key and the model that other generators read. It renders nothing yet.
export const consul: Generator<unknown, ConsulModel> = {
  name: "consul",
  key: "consul",
  summary: "Consul on Kubernetes: Helm values and config entries",
  schema: z.record(z.string(), z.unknown()),
  rules: [],
  questions: async () => {},
  model: () => ({
    rollout: {
      mode: "single",
      name: "consul",
      namespace: "consul",
      chartVersion: "2.0.3",
      datacenters: [],
      federation: undefined,
      peerings: [],
    },
  }),
  check: () => {},
  declare: () => ({}),
  files: () => [],
};
