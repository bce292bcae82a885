// What the commands need. It is bundled apart from them, so that --help costs little more than starting Node.
export { lazyToolkit, wholeToolkit } from "../generators/toolkit.ts";
export { check } from "../lib/commands/check.ts";
export { generate } from "../lib/commands/generate.ts";
export { failure } from "../lib/commands/result.ts";
export { Interruption, usageRefusal } from "../lib/errors.ts";
export { checkReport } from "../lib/report/check.ts";
export { generateReport } from "../lib/report/generate.ts";
export { printOutcome } from "../lib/report/outcome.ts";
export { logProgress, withProgress } from "../lib/report/progress.ts";

// `generate`, `check` and `lint` run on every change, so none of them sets up the modules of another command.
export const lintCommand = (): Promise<typeof import("./lint-command.ts")> => import("./lint-command.ts");
export const otherCommands = (): Promise<typeof import("./other-commands.ts")> => import("./other-commands.ts");
