import type { Toolkit } from "../lib/toolkit.ts";
import { compileBundle, runBundle } from "./bundle.ts";
import type { Work } from "./bundle.ts";

export type Engine = typeof import("./engine.ts");
type EngineWork = Exclude<Work, "commands">;
type OtherCommands = typeof import("./other-commands.ts");

const shortRunFlags = [
  // A run ends before optimised code repays its making, in JavaScript or WebAssembly.
  "--no-opt",
  "--no-maglev",
  "--liftoff-only",
  // Each regular expression is compiled once, and not first for an interpreter.
  "--no-regexp-tier-up",
  // A larger space for new objects would cost up to 25 MB, and save no time.
  "--semi-space-growth-factor=1",
  // Garbage is collected on one thread, since a second adds CPU time.
  "--no-parallel-scavenge",
  // Left alone, V8 would give a large platform three times the heap that it uses.
  "--heap-growing-percent=10",
];

const flagsFor: Record<EngineWork, readonly string[]> = {
  // A full collection waits until the heap has reached its limit. That would cost a long `lint` up to 100 MB.
  generate: [...shortRunFlags, "--incremental-marking-hard-trigger=100"],
  lint: shortRunFlags,
};

function load(dist: string, work: EngineWork): Engine {
  const bundle = compileBundle(dist, work);
  // Only now, since V8 refuses bytecode that was made under other flags.
  process.getBuiltinModule("node:v8").setFlagsFromString(flagsFor[work].join(" "));
  return runBundle(bundle, dist);
}

let loaded: Engine | undefined;

/** Commands other than `lint` take the bytecode of `generate`. */
export const loadEngine = (work: EngineWork = "generate"): Engine => (loaded ??= load(import.meta.dirname, work));

export async function loadWholeEngine(): Promise<Engine & OtherCommands & { readonly toolkit: Toolkit }> {
  const engine = loadEngine();
  return { ...engine, ...(await engine.otherCommands()), toolkit: await engine.wholeToolkit() };
}
