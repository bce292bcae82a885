import { isMapping } from "../../../lib/formats/key-path.ts";
import type { FaultDetail } from "../../../lib/rules/document.ts";
import type { UnknownKey } from "../../../lib/rules/keys.ts";
import { defineRule } from "../../../lib/rules/rule.ts";
import { driverKeys } from "../documents/keys.ts";
import { literalProblem } from "../documents/python-literal.ts";
import { inDefinitions } from "./detectors.ts";
import { links, saltIssue } from "./links.ts";

/** Other drivers' and the API's names for keys that this driver has. */
const otherSpellings = new Map(
  Object.entries({
    ssh_key_file: "ssh_keyfile",
    key_filename: "ssh_keyfile",
    "boot-disk-type": "ex_disk_type",
    labels: "ex_labels",
    ex_tags: "tags",
    ex_metadata: "metadata",
    ex_preemptible: "preemptible",
    zone: "location",
    machine_type: "size",
    subnet: "subnetwork",
    canIpForward: "ip_forwarding",
    ex_can_ip_forward: "ip_forwarding",
  }),
);

/** Keys that people expect to work, each with what does. */
const mistakenKeys = new Map(
  Object.entries({
    ssh_host: "Choose the address with ssh_interface.",
    ex_disk_size: "Set diskSizeGb in ex_disks_gce_struct.",
    ex_image_family: "Put the family's URL in image.",
    scopes: "Put it inside ex_service_accounts.",
    internal_ip: "Remove it: the driver cannot assign a static private address.",
  }),
);

function adviceOn(written: UnknownKey): FaultDetail {
  if (written.name === "use_persistent_disk")
    return { severity: "warning", fix: "Remove it: every boot disk is persistent.", mend: { remove: true } };
  const [rename, instead] = [otherSpellings.get(written.name), mistakenKeys.get(written.name)];
  if (rename !== undefined) return { fix: `Write ${rename}.`, mend: { rename } };
  const correction = instead === undefined ? driverKeys.correction(written) : { fix: instead };
  // A deploy script's Jinja can read any key, so one that resembles none may be meant.
  return correction.fix === undefined ? { severity: "warning" } : correction;
}

/** The driver's keys that mean nothing in a minion's own configuration. */
const notForMinions =
  /^(image|size|location|(sub)?network|external_ip|tags|metadata|script(_args)?|ssh_(username|keyfile|interface)|ex_\w+)$/;

const typographic = /[“”‘’„]/;
const straightened = (text: string): string => text.replace(/[“”„]/g, '"').replace(/[‘’]/g, "'");

/** The bracket that each type of Python literal opens with. */
const openers = new Map([
  ["python-list", "["],
  ["python-dict", "{"],
]);

function literalFault(value: unknown, opener: string): string | undefined {
  if (typeof value === "object" && value !== null && Object.keys(value).length > 0)
    return "a YAML structure and not a string";
  const problem = typeof value === "string" ? literalProblem(value, opener) : undefined;
  return problem && `not a Python literal (${problem})`;
}

/** The value that YAML would have given with straight quotes. */
const requoted = (text: string): string => straightened(text.replace(/^[“‘„]([^]*)[“”’]$/, "$1"));

const isOnlyMisquoted = (value: unknown, opener: string): boolean =>
  typeof value === "string" &&
  typographic.test(value) &&
  literalProblem(value, opener) !== undefined &&
  literalProblem(requoted(value), opener) === undefined;

export const keyRules = {
  unknownKey: defineRule(
    {
      id: "salt-gce/unknown-key",
      severity: "error",
      title: "A salt-cloud file has a key that the GCE driver ignores.",
      reason: "Every salt-cloud key is one that the GCE driver reads.",
      symptom: "A setting has no effect, and nothing says so.",
      cause: "salt-cloud ignores keys that it does not know, including other drivers' names for the same setting.",
      fix: "Remove it, unless your deploy script reads it through Jinja.",
      link: saltIssue(19236),
    },
    inDefinitions(({ settings }, flag) => {
      for (const written of driverKeys.check(settings).unknown)
        flag(written.path, `The driver does not read ${written.name}.`, adviceOn(written));
    }),
  ),
  stringEncoded: defineRule(
    {
      id: "salt-gce/string-encoded",
      severity: "error",
      title: "Tags, labels, metadata or a similar key are not in the form that the driver parses.",
      reason: "Tags, labels and metadata are written as strings, since the driver silently drops YAML lists and maps.",
      symptom: "A VM comes up with no tags, labels or metadata, so firewall rules miss it and its SSH key is absent.",
      cause: "The driver parses these keys with Python's `ast.literal_eval`, and discards whatever that rejects.",
      fix: `Write one line of quoted JSON that holds only strings, such as '["web"]' or '{"tier": "a"}'.`,
      link: links.driver,
      messages: ["malformed node or string", "service_accounts field is not a list"],
    },
    inDefinitions(({ settings }, flag) => {
      for (const { path, name, key, value } of driverKeys.check(settings).known) {
        const [type = ""] = key.types;
        if (type === "yaml-list" && typeof value === "string")
          flag(path, `${name} is a string.`, { fix: "Unlike tags, it must be a real YAML list." });
        const opener = openers.get(type);
        const fault = opener && literalFault(value, opener);
        const outcome = name === "volumes" ? "fails on it after the VM is made" : "silently drops it";
        if (fault && !isOnlyMisquoted(value, opener)) flag(path, `${name} is ${fault}, so the driver ${outcome}.`);
      }
    }),
  ),
  typographicQuotes: defineRule(
    {
      id: "salt-gce/typographic-quotes",
      severity: "error",
      title: "A salt-cloud value has curly quotes.",
      reason: "Only straight quotes are quotes to YAML and to Python.",
      symptom: "Google does not find a project or a zone that exists, or a VM comes up with no tags or metadata.",
      cause: "Text that was copied from a web page or a document has curved quotes, which become part of the value.",
      fix: "Type the quotes again.",
      link: links.driver,
    },
    inDefinitions(({ settings }, flag) => {
      for (const { path, name, key, value } of driverKeys.check(settings).known) {
        if (typeof value !== "string" || /password/.test(name)) continue;
        const opener = openers.get(key.types[0] ?? "");
        if (opener ? !isOnlyMisquoted(value, opener) : !/^[“‘„][^“”‘’„]*[“”’]$/.test(value)) continue;
        flag(path, `${name} has typographic quotes.`, { mend: { value: requoted(value) } });
      }
    }),
  ),
  misplacedKey: defineRule(
    {
      id: "salt-gce/misplaced-key",
      severity: "warning",
      title: "A salt-cloud key is indented at the wrong level.",
      reason: "The minion's settings go under `minion`, and the driver's go beside it.",
      symptom: "A new minion looks for a master named salt, or its VM ignores a setting of the profile.",
      cause:
        "salt-cloud copies everything under `minion` to the minion's configuration, so the driver does not read it. A `master` key beside `minion` configures a new master, and does not set the minion's.",
      fix: "Correct the key's indentation.",
      link: links.profiles,
      messages: [
        "Master hostname: 'salt' not found or not responsive",
        "DNS lookup or connection check of 'salt' failed",
      ],
    },
    inDefinitions(({ path, settings }, flag) => {
      const { master, minion } = settings;
      if (typeof master === "string")
        flag(["master"], "The master's address has no effect here.", {
          fix: "Move it to minion.master.",
          mend: { moveTo: [...path, "minion", "master"] },
        });
      for (const key of Object.keys(isMapping(minion) ? minion : {}).filter((each) => notForMinions.test(each)))
        flag(["minion", key], `The driver does not read ${key} under minion.`, {
          fix: "Move it one level up.",
          // A state may read a plain word, such as location, from the minion's configuration.
          mend: key.includes("_") ? { moveTo: [...path, key] } : undefined,
        });
    }),
  ),
};
