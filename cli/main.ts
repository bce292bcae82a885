#!/usr/bin/env node
import { compileBundle, runBundle } from "./bundle.ts";
import type * as program from "./program.ts";

const dist = import.meta.dirname;

// Once all is written, nothing is gained by freeing the heap.
process.once("beforeExit", () => process.exit());

void runBundle<typeof program>(compileBundle(dist, "commands"), dist).run(process.argv);
