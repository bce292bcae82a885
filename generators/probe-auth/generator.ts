import * as z from "zod";
import type { Generator } from "../../lib/generator.ts";
import type { ProbeAuthModel } from "./model.ts";

// A placeholder that fixes the name, the key and the model that other generators read. It renders nothing yet.
export const probeAuth: Generator<unknown, ProbeAuthModel> = {
  name: "probe-auth",
  key: "probeAuth",
  summary: "A Helm chart whose probes get past basic auth",
  schema: z.record(z.string(), z.unknown()),
  rules: [],
  questions: async () => {},
  model: () => ({ installs: [] }),
  check: () => {},
  declare: () => ({}),
  files: () => [],
};
