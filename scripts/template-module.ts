import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { messageOf } from "../lib/errors.ts";
import { precompileTemplate } from "./precompile-template.ts";

export const templateModuleId = "virtual:templates";

function entry(folder: string, name: string): string {
  const source = readFileSync(join(folder, name), "utf8").replaceAll("\r\n", "\n");
  const digest = createHash("sha256").update(source).digest("hex").slice(0, 16);
  try {
    const run = name.endsWith(".hbs") ? precompileTemplate(name, source) : `() => ${JSON.stringify(source)}`;
    return `${JSON.stringify(name)}: { digest: "${digest}", run: ${run} }`;
  } catch (error) {
    throw new Error(`templates/${name}: ${messageOf(error)}`, { cause: error });
  }
}

/** The source of `virtual:templates`, for the bundle and the tests alike. */
export function templateModule(folder: string): string {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(folder, name)).isFile() && !name.endsWith(".DS_Store"))
    .map((name) => name.split(sep).join("/"));
  return `export default {\n${names
    .toSorted()
    .map((name) => entry(folder, name))
    .join(",\n")}\n};\n`;
}
