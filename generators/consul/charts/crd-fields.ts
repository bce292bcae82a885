import { KeyList } from "../../../lib/rules/keys.ts";
import text from "./crd-fields.txt?raw";
import { releasesIn } from "./versions.ts";

/**
 * Below each kind, the fields of its `spec`: `crdFields.check({ [kind]: spec }, judgedAs(chartVersion))`.
 * The fields of a list's items stand directly below the list. The flag `required` is the CRD's own.
 */
export const crdFields = new KeyList({
  text,
  releasesIn,
  types: {
    string: { expected: "text", fits: (value) => typeof value === "string" },
    number: { expected: "a number", fits: (value) => typeof value === "number" },
    list: { expected: "a list", fits: Array.isArray },
  },
  mayBelongAt: ({ name }, { path }) => name.startsWith(`${path[0]}.`),
});
