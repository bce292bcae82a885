import { createRequire } from "node:module";

// Every render is linted, and most of its HCL is the same from one test to the next.
const real = createRequire(import.meta.url)("@cdktn/hcl2json");
const parsed = new Map();

export function parse(name, text) {
  if (!parsed.has(text)) parsed.set(text, real.parse(name, text));
  return parsed.get(text).then(structuredClone);
}
