// Compiling is a large part of a run, so the build leaves V8's bytecode beside each bundle, for its own Node.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/** The bundle that each kind of work runs. `generate` and `lint` share little code, so each has its own bytecode. */
const bundles = { commands: "commands.cjs", generate: "engine.cjs", lint: "engine.cjs" };
export type Work = keyof typeof bundles;

export const bundleIn = (dist: string, work: Work): string => join(dist, bundles[work]);

/** V8 accepts only bytecode that the same version made. */
export const bytecodeIn = (dist: string, work: Work): string => join(dist, `${work}.v8-${process.versions.v8}.cache`);

/** Eight bytes, so that the bytecode after it stays aligned and V8 need not copy it. */
const sealLength = 8;

/** V8 checks neither that bytecode is whole nor that it is this bundle's, so the file starts with a checksum of both. */
export function sealOf(bytecode: Buffer, source: Buffer): Buffer {
  const { crc32 } = process.getBuiltinModule("node:zlib");
  const seal = Buffer.alloc(sealLength);
  seal.writeUInt32BE(crc32(bytecode, crc32(source)));
  return seal;
}

function soundBytecode(source: Buffer, file: string): Buffer | undefined {
  const stored = readFileSync(file);
  const bytecode = stored.subarray(sealLength);
  return sealOf(bytecode, source).equals(stored.subarray(0, sealLength)) ? bytecode : undefined;
}

/** A bundle is one function, which is the value of the script and also what the module exports. */
export const bundleWrapper = {
  banner: { js: "(typeof module==='object'?module:{}).exports=function(module,require,__dirname){" },
  footer: { js: "}" },
};
export type Bundle = (module: { exports: object }, require: NodeJS.Require, folder: string) => void;

/** A script can take bytecode and give it, which a module cannot. */
export function scriptOf(filename: string, bytecodeFile?: string): Script {
  const source = readFileSync(filename);
  const cachedData = bytecodeFile === undefined ? undefined : soundBytecode(source, bytecodeFile);
  // The build leaves only ASCII, and Node keeps a long Latin-1 text outside the heap.
  return new Script(source.toString("latin1"), { filename, cachedData });
}

export function compileBundle(dist: string, work: Work): Bundle {
  const [filename, bytecodeFile] = [bundleIn(dist, work), bytecodeIn(dist, work)];
  if (existsSync(bytecodeFile)) return scriptOf(filename, bytecodeFile).runInThisContext() as Bundle;
  // Node 22 and later can keep a cache themselves.
  (process.getBuiltinModule("node:module") as { enableCompileCache?: () => void }).enableCompileCache?.();
  return require(filename) as Bundle;
}

/** Runs a bundle, and gives its exports. */
export function runBundle<Exports>(bundle: Bundle, dist: string, load: NodeJS.Require = require): Exports {
  const module = { exports: {} };
  bundle(module, load, dist);
  return module.exports as Exports;
}
