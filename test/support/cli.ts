import { join } from "node:path";
import { packageRoot } from "./folders.ts";
import { run } from "./programs.ts";

export const bin = join(packageRoot, "dist/keelson.cjs");

/** Runs the built command with no terminal. With --json, `json` holds what it printed. */
export async function keelson(cwd, args, options = {}) {
  const result = await run(process.execPath, [bin, ...args], { cwd, ...options });
  return { ...result, json: args.includes("--json") ? JSON.parse(result.stdout) : undefined };
}
