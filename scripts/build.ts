import { execFileSync } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import type { BuildOptions, Plugin } from "esbuild";
import { bundleIn, bundleWrapper, scriptOf, runBundle } from "../cli/bundle.ts";
import type { Bundle, Work } from "../cli/bundle.ts";
import type { Engine } from "../cli/load-engine.ts";
import { grammarFile } from "../lib/formats/hcl-syntax.ts";
import { jsonText } from "../lib/render/json.ts";
import { unicodeEscape } from "../lib/render/quote/scalar.ts";
import manifest from "../package.json" with { type: "json" };
import { buildInputs, isBuilt, recordBuild } from "./build-stamp.ts";
import { licenceNotices } from "./licence-notices.ts";
import { ownZod } from "./own-zod.ts";
import { templateModule, templateModuleId } from "./template-module.ts";

// npm asks twice when it installs from git, and the tests ask on every run.
const sources = buildInputs();
if (isBuilt(sources)) process.exit();

const precompiled = templateModule("templates");
const templates: Plugin = {
  name: "templates",
  setup(bundle) {
    bundle.onResolve({ filter: new RegExp(`^${templateModuleId}$`) }, ({ path }) => ({ path, namespace: "templates" }));
    bundle.onLoad({ filter: /./, namespace: "templates" }, () => ({ contents: precompiled }));
  },
};

// commander starts programs only for external subcommands, and yaml would ask the environment at every token.
const leanLibraries: Plugin = {
  name: "lean-libraries",
  setup(bundle) {
    bundle.onLoad({ filter: /commander[\\/]lib[\\/]command\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("require('node:child_process')", "undefined"),
    }));
    bundle.onResolve({ filter: /^yaml$/ }, () => ({ path: resolve("node_modules/yaml/browser/index.js") }));
  },
};

const bundled = {
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20.19",
  external: Object.keys(manifest.dependencies),
  plugins: [templates, ownZod, leanLibraries],
} satisfies BuildOptions;

// CommonJS starts faster than a module, and only a script can be given its bytecode on Node 20.
const asScript = {
  ...bundled,
  format: "cjs",
  supported: { "dynamic-import": false },
  define: { "import.meta.dirname": "__dirname" },
} satisfies BuildOptions;

const yeomanEntries = readdirSync("generators")
  .map((name) => `generators/${name}/index`)
  .filter((entry) => existsSync(`${entry}.ts`));

const [commandsFile, engineFile] = [bundleIn("dist", "commands"), bundleIn("dist", "generate")];

rmSync("dist", { recursive: true, force: true });
const results = await Promise.all([
  build({ ...asScript, entryPoints: ["cli/main.ts"], outfile: manifest.bin.keelson }),
  build({ ...asScript, ...bundleWrapper, entryPoints: ["cli/program.ts"], outfile: commandsFile }),
  build({ ...asScript, ...bundleWrapper, entryPoints: ["cli/engine.ts"], outfile: engineFile }),
  build({
    ...bundled,
    entryPoints: [
      ...yeomanEntries.map((entry) => ({ in: `${entry}.ts`, out: entry })),
      { in: "api/index.ts", out: "api" },
    ],
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    splitting: true,
    format: "esm",
    banner: {
      js: 'import{createRequire as keelsonRequire}from"node:module";const require=keelsonRequire(import.meta.url);',
    },
  }),
]);
// esbuild escapes what is not ASCII, except in regular expressions.
for (const file of [commandsFile, engineFile])
  writeFileSync(file, readFileSync(file, "utf8").replace(/[^\0-\x7F]/g, unicodeEscape));
chmodSync(manifest.bin.keelson, 0o755);
copyFileSync("api/contract.d.ts", "dist/api.d.ts");
const grammar = "node_modules/@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm";
copyFileSync(grammar, grammarFile);
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync("dist/LICENSES.txt", licenceNotices([...inputs, grammar]));
const engine = runBundle<Engine>(
  scriptOf(engineFile).runInThisContext() as Bundle,
  resolve("dist"),
  createRequire(resolve(engineFile)),
);
writeFileSync(
  "dist/schema.json",
  jsonText((await engine.otherCommands()).jsonSchema(await engine.lazyToolkit.generatorsFor())),
);
// Each in a process of its own, since V8 stores the bytecode of all that has run.
const sample = mkdtempSync(join(tmpdir(), "keelson-build-"));
const writer = join(sample, "code-cache.mjs");
await build({ entryPoints: ["scripts/code-cache.ts"], outfile: writer, bundle: true, platform: "node", format: "esm" });
for (const work of ["commands", "generate", "lint"] satisfies Work[])
  execFileSync(process.execPath, [writer, work, join(sample, "platform")], { stdio: ["ignore", "ignore", "inherit"] });
rmSync(sample, { recursive: true });
recordBuild(sources);
