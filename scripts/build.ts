import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";
import type { Plugin } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { templateModule, templateModuleId } from "./template-module.ts";

const templates: Plugin = {
  name: "templates",
  setup(bundle) {
    bundle.onResolve({ filter: new RegExp(`^${templateModuleId}$`) }, ({ path }) => ({ path, namespace: "templates" }));
    bundle.onLoad({ filter: /./, namespace: "templates" }, () => ({ contents: templateModule("templates") }));
  },
};

const yeomanEntries = readdirSync("generators")
  .map((name) => `generators/${name}/index`)
  .filter((entry) => existsSync(`${entry}.ts`));

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: [
    { in: "cli/main.ts", out: "keelson" },
    ...yeomanEntries.map((entry) => ({ in: `${entry}.ts`, out: entry })),
  ],
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  minify: true,
  platform: "node",
  target: "node20.19",
  format: "esm",
  external: Object.keys(manifest.dependencies).filter((name) => name !== "handlebars"),
  banner: {
    js: 'import{createRequire as keelsonRequire}from"node:module";const require=keelsonRequire(import.meta.url);',
  },
  plugins: [templates],
});
chmodSync("dist/keelson.js", 0o755);
