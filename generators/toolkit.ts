import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import templates from "virtual:templates";
import type { Toolkit } from "../lib/toolkit.ts";
import { generators } from "./list.ts";

// This file runs from the bundle or from source, at different depths.
function packageAbove(folder: string): string {
  return existsSync(join(folder, "package.json")) ? folder : packageAbove(dirname(folder));
}

const packageRoot = packageAbove(import.meta.dirname);

export const toolkit: Toolkit = {
  generators,
  templates,
  packageRoot,
  editorSchema: () => readFileSync(join(packageRoot, "dist/schema.json"), "utf8"),
};
