import compare from "semver/functions/compare-loose.js";
import { Block } from "../../../lib/formats/hcl-block.ts";
import type { FaultDetail } from "../../../lib/rules/document.ts";
import { asKeyType } from "../../../lib/rules/keys.ts";
import type { UnknownKey } from "../../../lib/rules/keys.ts";
import { nearest, suggestion } from "../../../lib/rules/nearest.ts";
import { defineRule, inDocument, inModel } from "../../../lib/rules/rule.ts";
import type { Flag } from "../../../lib/rules/rule.ts";
import { topologyRules } from "../../../lib/rules/topology-rules.ts";
import { checkKeys, configKeys } from "../documents/config/keys.ts";
import { serverConfig } from "../documents/config/kind.ts";
import type { ServerConfig } from "../documents/config/kind.ts";
import { newestVersion } from "../model/index.ts";
import { configParser } from "./links.ts";
import { contradictions } from "./as-before.ts";
import { unwritableSettings } from "./pass-through.ts";

const homes = [["controller"], ["controller", "database"], ["worker"], ["listener"], ["events"]];

/** What to write in place of an unknown key, where that is clear. */
function correctionFor(written: UnknownKey): Pick<FaultDetail, "fix" | "mend"> {
  if (written.name === "worker.controllers")
    return { fix: "Rename it to initial_upstreams.", mend: { rename: "initial_upstreams" } };
  const key = String(written.path.at(-1));
  if (configKeys.find(key)) return { fix: "It belongs at the top level." };
  const home = homes.find((block) => configKeys.find(...block, key));
  if (home !== undefined) return { fix: `It belongs in the ${home.join(".")} block.` };
  const shortened = written.name.replace(/_address$/, "_addr");
  if (written.siblings.some(({ name }) => name === shortened)) {
    const rename = shortened.replace(/.*\./, "");
    return { fix: `Did you mean "${rename}"?`, mend: { rename } };
  }
  const similar = configKeys.correction(written);
  if (similar.fix !== undefined) return similar;
  const event = written.path.length === 1 ? nearest(key, configKeys.find("events")?.children.keys() ?? []) : undefined;
  return { fix: event && `Did you mean "${event}", in the events block?` };
}

export const unknownKey = defineRule(
  {
    id: "boundary/unknown-key",
    severity: "error",
    title: "Boundary's configuration has a key that Boundary silently ignores.",
    reason: "Boundary drops a key that it does not know, without a word.",
    symptom: "A setting has no effect, and nothing says so.",
    cause: "The key is misspelt, retired or in the wrong block, and Boundary has no command that validates a file.",
    fix: "Correct or remove the key.",
    link: configParser,
  },
  inDocument(serverConfig, (config, flag) => {
    // Of a newer release, only the keys that it shares with the list's are known.
    const version = config.version && compare(config.version, newestVersion) > 0 ? newestVersion : config.version;
    for (const written of checkKeys(config).unknown) {
      const { fix, mend } = written.key === undefined ? correctionFor(written) : { fix: "Upgrade Boundary." };
      // A key that resembles nothing may be for another release than the list's.
      const isSure = version !== undefined || /^Did you mean|events block/.test(fix ?? "");
      const choices = written.siblings
        .filter(({ flags }) => !flags.includes("internal"))
        .map(({ name }) => name.replace(/.*\./, ""));
      flag(written.path, `Boundary ${version ?? "0.21"} ignores ${written.name}.`, {
        fix: fix ?? (version && suggestion(String(written.path.at(-1)), choices)),
        mend,
        severity: isSure ? undefined : "warning",
      });
    }
  }),
);

function wrongValues(config: ServerConfig, flag: Flag): void {
  for (const { name, path, key, value: written } of checkKeys(config).known) {
    if (key.flags.includes("internal") || (typeof written === "string" && !config.isFinal(written))) continue;
    const value = asKeyType(key, written);
    const expected = configKeys.expected(key, value);
    if (expected !== undefined) flag(path, `${name} must be ${expected}.`);
    else if (name === "controller.database.max_open_connections" && Number(value) >= 1 && Number(value) <= 4)
      flag(path, `${name} is ${Number(value)}, and Boundary refuses a limit of 1 to 4 connections.`, {
        fix: "Use 5 or more.",
      });
  }
}

export const invalidValue = defineRule(
  topologyRules.invalid,
  inDocument(serverConfig, wrongValues),
  inModel("boundary", (model, flag) => {
    unwritableSettings(model, flag);
    contradictions(model, flag);
  }),
);

export const missingKey = defineRule(
  topologyRules.missing,
  inDocument(serverConfig, ({ top }, flag) => {
    const need = (block: Block, what: string, ...keys: string[]): void => {
      for (const key of keys.filter((each) => !block.has(each)))
        flag(block.at(key), `Boundary needs "${key}" in ${what}.`, { fix: `Add ${key} to the block.` });
    };
    for (const sink of top.all("events").flatMap((events) => events.all("sink"))) {
      const isTypeImplied = sink.labels.length > 0 || sink.has("stderr") || sink.has("file");
      need(sink, "an event sink", "name", ...(isTypeImplied ? [] : ["type"]), "event_types", "format");
      for (const file of sink.all("file")) need(file, "a sink's file block", "file_name");
    }
  }),
);
