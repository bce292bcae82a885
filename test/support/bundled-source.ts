import { mkdtempSync, rmSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { build } from "esbuild";
import manifest from "../../package.json" with { type: "json" };
import { ownZod } from "../../scripts/own-zod.ts";
import { templateModule, templateModuleId } from "../../scripts/template-module.ts";

const root = resolve(import.meta.dirname, "../..");
const isSource = (path) => /^(generators|lib|platforms)[\\/].*\.ts$/.test(relative(root, path));
const common = { bundle: true, platform: "node", format: "esm", logLevel: "error" };

/** The source modules that the tests in a folder import, by themselves or through their helpers. */
async function sourceImportedBy(folder) {
  const found = new Set();
  const collect = ({ path, resolveDir }) => {
    if (!isSource(resolve(resolveDir, path))) return undefined;
    found.add(resolve(resolveDir, path));
    return { external: true };
  };
  await build({
    ...common,
    entryPoints: [join(root, folder, "**/*.test.ts")],
    packages: "external",
    outdir: "unwritten",
    write: false,
    plugins: [{ name: "collect", setup: (scan) => scan.onResolve({ filter: /^\./ }, collect) }],
  });
  return [...found];
}

/** The real parsers, behind a memory of what they have read. */
function rememberingParsers(plugin) {
  plugin.onResolve({ filter: /^(yaml|unbash|web-tree-sitter)$/ }, ({ path, resolveDir }) =>
    resolveDir === join(root, "lib/formats") ? { path: join(root, `test/support/remembering/${path}.ts`) } : undefined,
  );
}

/** Gives the folder of the bundle. vitest leaves whatever is in node_modules to Node. */
async function bundle(folder) {
  const outdir = mkdtempSync(join(root, "node_modules/.keelson-source-"));
  process.on("exit", () => rmSync(outdir, { recursive: true, force: true }));
  const templates = (plugin) => {
    plugin.onResolve({ filter: new RegExp(`^${templateModuleId}$`) }, ({ path }) => ({ path, namespace: "templates" }));
    plugin.onLoad({ filter: /./, namespace: "templates" }, () => ({
      contents: templateModule(join(root, "templates")),
    }));
  };
  await build({
    ...common,
    entryPoints: await sourceImportedBy(folder),
    outbase: root,
    outdir,
    outExtension: { ".js": ".mjs" },
    splitting: true,
    // Tests hand YAML nodes to the source, so both need the same classes.
    external: [...Object.keys(manifest.dependencies), "yaml"],
    define: { "import.meta.dirname": JSON.stringify(root) },
    banner: {
      js: `import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);`,
    },
    plugins: [{ name: "templates", setup: templates }, ownZod, { name: "remembering", setup: rememberingParsers }],
  });
  return outdir;
}

/** A plugin that bundles the source once for the tests in `folder`. vitest would load it module by module in every worker, and run it more slowly. */
export function bundledSource(folder) {
  let bundled;
  return {
    name: "bundled-source",
    enforce: "pre",
    async resolveId(id, importer) {
      const path = importer && id.startsWith(".") && resolve(dirname(importer), id);
      if (!path || !isSource(path)) return undefined;
      return join(await (bundled ??= bundle(folder)), relative(root, path).replace(/\.ts$/, ".mjs"));
    },
  };
}
