import { readFileSync } from "node:fs";
import { join } from "node:path";
import templates from "virtual:templates";
import { packageRoot } from "../lib/package-root.ts";
import type { LazyToolkit, Toolkit } from "../lib/toolkit.ts";
import { listed } from "./list.ts";

let editorSchema: string | undefined;

export const lazyToolkit: LazyToolkit = {
  templates,
  packageRoot,
  editorSchema: () => (editorSchema ??= readFileSync(join(packageRoot, "dist/schema.json"), "utf8")),
  generatorsFor: (keys) =>
    Promise.all(listed.filter(({ key }) => !key || !keys || keys.includes(key)).map(({ load }) => load())),
};

export async function wholeToolkit(): Promise<Toolkit> {
  return {
    ...lazyToolkit,
    generators: await lazyToolkit.generatorsFor(),
    async generatorsFor(this: Toolkit) {
      return this.generators;
    },
  };
}
