import { isMapping, nested, startsWith } from "../../../lib/formats/key-path.ts";
import type { KeyPath, Mapping } from "../../../lib/formats/key-path.ts";
import { isLiteral } from "../../../lib/formats/placeholders.ts";
import type { FaultDetail } from "../../../lib/rules/document.ts";
import type { UnknownKey } from "../../../lib/rules/keys.ts";
import { suggestion } from "../../../lib/rules/nearest.ts";
import { defineRule, inDocument } from "../../../lib/rules/rule.ts";
import type { Flag } from "../../../lib/rules/rule.ts";
import { traefikConfig } from "../../../platforms/nomad/traefik-config.ts";
import type { StaticConfig } from "../../../platforms/nomad/traefik-config.ts";
import { lineOf, staticKeys } from "../documents/static-config/keys.ts";
import { reference } from "./links.ts";

/** Top-level keys that only Traefik 1 has, whose other keys differ too. */
const ofTraefik1 = /^(defaultEntryPoints|logLevel|debug|acme|web|docker|file|consulCatalog|kubernetes|frontends)$/i;

/** Top-level sections that were indented into `entryPoints`, where any name is taken for an entrypoint's. */
function sectionsAmongEntrypoints(data: Mapping): KeyPath[] {
  return Object.entries(data).flatMap(([section, entrypoints]) =>
    Object.entries(section.toLowerCase() === "entrypoints" && isMapping(entrypoints) ? entrypoints : {})
      .filter(([name, body]) => {
        const keys = Object.keys(isMapping(body) ? body : {});
        return staticKeys.find(name) && keys.length > 0 && !keys.some((key) => staticKeys.find(section, name, key));
      })
      .map(([name]) => [section, name]),
  );
}

function verdict(written: UnknownKey, version: string | undefined): [string, FaultDetail] {
  const name = written.path.filter((step) => typeof step === "string").join(".");
  if (written.key !== undefined)
    return [
      `Traefik ${version} has no key ${name}.`,
      { fix: `Remove it, or use a release that has it: ${written.key.versions?.join(", ")}.` },
    ];
  const { fix, mend } = staticKeys.correction(written);
  const choices = written.siblings.map((key) => key.name.replace(/.*\./, ""));
  return [
    `Traefik has no key ${name}.`,
    {
      fix: fix ?? suggestion(String(written.path.at(-1)), choices),
      mend,
      // In a file, a key that resembles nothing may be for a newer release than the list's.
      severity: version === undefined && fix === undefined ? "warning" : undefined,
    },
  ];
}

function unknownInFile(data: Mapping, version: string | undefined, flag: Flag): void {
  const misplaced = sectionsAmongEntrypoints(data);
  for (const path of misplaced)
    flag(path, `${path[1]} is inside ${path[0]}, so Traefik reads it as an entrypoint.`, {
      fix: "It belongs at the top level.",
      mend: { moveTo: path.slice(1) },
    });
  for (const written of staticKeys.check(data, version && lineOf(version)).unknown) {
    const { path } = written;
    // Traefik skips an unknown section of a file, which may hold its dynamic configuration too.
    if ((path.length === 1 && version === undefined) || !isLiteral(String(path.at(-1)))) continue;
    if (!misplaced.some((above) => startsWith(path, above))) flag(path, ...verdict(written, version));
  }
}

function unknownInFlags({ settings }: StaticConfig, flag: Flag): void {
  for (const { keys, value, path, flag: name = "" } of settings) {
    const [written] = staticKeys.check(nested(keys, value)).unknown;
    // The name of a header or a label may have dots in it.
    if (written === undefined || keys[0] === "configfile" || written.siblings.length === 0) continue;
    if (name === "-c" || ofTraefik1.test(keys[0] ?? "")) {
      flag(path, `${name} is a flag of Traefik 1, which later releases refuse.`, {
        fix: "Use the flag that replaced it, such as --providers.docker for --docker, or pin the image to 1.7.",
      });
      continue;
    }
    const [message, { mend, ...detail }] = verdict(written, undefined);
    const steps = name.slice(2).split(".");
    const corrected = mend && "rename" in mend && steps.with(written.path.length - 1, mend.rename).join(".");
    flag(path, message, { ...detail, mend: corrected ? { replace: name, with: `--${corrected}` } : undefined });
  }
}

export const unknownKey = defineRule(
  {
    id: "traefik/unknown-key",
    severity: "error",
    title: "Traefik's static configuration has a key or flag that Traefik does not know.",
    reason: "Traefik does not start with a key that it does not know.",
    symptom: "Traefik exits at start, and names a key without saying where it is.",
    cause: "The key is misspelt, wrongly indented, or for another release.",
    fix: "Correct, move or remove the key.",
    link: reference("install-configuration/configuration-options"),
    messages: [
      "field not found, node:",
      "failed to decode configuration from flags",
      "command traefik error: flag needs an argument",
    ],
  },
  inDocument(traefikConfig, (config, flag) => {
    const { data, version, sections } = config;
    if (data === undefined) unknownInFlags(config, flag);
    else if (version !== undefined || !sections.some((name) => ofTraefik1.test(name)))
      unknownInFile(data, version, flag);
  }),
);
