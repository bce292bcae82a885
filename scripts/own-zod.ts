import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

// zod keeps its settings on globalThis, where Keelson's and those of a program that embeds it would change each other.
export const ownZod: Plugin = {
  name: "own-zod",
  setup(bundle) {
    bundle.onLoad({ filter: /zod[\\/]v4[\\/]core[\\/](core|registries)\.js$/ }, ({ path }) => ({
      contents: `const globalThis = {};\n${readFileSync(path, "utf8")}`,
    }));
  },
};
