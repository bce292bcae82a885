import * as z from "zod";
import type { Generator } from "../../lib/generator.ts";
import type { TraefikModel } from "./model.ts";

// A placeholder that fixes the name, the key and the model that other generators read. It renders nothing yet.
export const traefik: Generator<unknown, TraefikModel> = {
  name: "traefik",
  key: "traefik",
  summary: "Traefik entrypoints for Boundary",
  needsOneOf: ["boundary"],
  schema: z.record(z.string(), z.unknown()),
  rules: [],
  questions: async () => {},
  model: () => ({}),
  check: () => {},
  declare: () => ({}),
  files: () => [],
};
