// All that the commands need. It is bundled apart from them, so that --help costs little more than starting Node.
export { toolkit } from "../generators/toolkit.ts";
export { check } from "../lib/commands/check.ts";
export { explain } from "../lib/commands/explain.ts";
export { generate } from "../lib/commands/generate.ts";
export { prepareInit } from "../lib/commands/init.ts";
export { lint } from "../lib/commands/lint.ts";
export { copyTemplate, createPreset } from "../lib/commands/preset.ts";
export { verify } from "../lib/commands/verify.ts";
export { Interruption, usageRefusal } from "../lib/errors.ts";
export { terminalPrompter } from "../lib/interview/inquirer-prompter.ts";
export { failure, printOutcome } from "../lib/report/outcome.ts";
export { jsonSchema } from "../lib/topology/schema.ts";
