import type { Command } from "commander";
import { jsonFlag } from "./flags.ts";
import { loadEngine } from "./load-engine.ts";
import { examples, report } from "./output.ts";
import type { OutputFlags } from "./output.ts";

export function addSchema(program: Command): void {
  program
    .command("schema")
    .description("print the topology's JSON Schema")
    .option(...jsonFlag)
    .addHelpText("after", examples({ "keelson schema > keelson.schema.json": "for an editor or another tool" }))
    .action((flags: OutputFlags) => {
      const { toolkit, jsonSchema } = loadEngine();
      const schema = jsonSchema(toolkit.generators);
      report({ exitCode: 0, findings: [], text: JSON.stringify(schema, undefined, 2), json: { schema } }, flags);
    });
}
