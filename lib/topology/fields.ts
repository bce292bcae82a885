import * as z from "../lazy-zod.ts";
import { limits } from "./limits.ts";
import { familyOf } from "./networks.ts";

/** One word of a fixed form. `expected` completes the sentence "It must be …". */
export function word(pattern: RegExp, expected: string): z.ZodString {
  return z.string().trim().regex(pattern, `It must be ${expected}.`);
}

/** A word that also names a folder. */
export function folderName(pattern: RegExp, expected: string): z.ZodString {
  return word(pattern, expected).refine(
    (text) => !/^(con|prn|aux|nul|com\d|lpt\d)$/.test(text),
    "Windows reserves this name, so it cannot name a folder.",
  );
}

/** A name that is safe as a folder, a DNS label, and a Kubernetes, Nomad or Terraform name. */
export const name = folderName(
  /^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/,
  "at most 63 lower-case letters, digits and hyphens, starting with a letter and not ending in a hyphen",
);

/** A collection, keyed by name. */
export function byName<Item extends z.ZodType>(item: Item): z.ZodRecord<z.ZodString, Item> {
  return z.record(name, item);
}

const dnsLabel = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";
const dnsName = new RegExp(`^(?=.{1,253}$)(${dnsLabel}\\.)*(?!\\d+$)${dnsLabel}$`);
const lowerCaseHost = z.string().overwrite((text) =>
  text
    .trim()
    .toLowerCase()
    .replace(/[./]+$/, ""),
);

export const isIPv4 = (text: string): boolean => z.regexes.ipv4.test(text);

// node:net takes long to load, and few topologies hold an IPv6 address.
export const isIpAddress = (text: string): boolean =>
  isIPv4(text) || (/^[^%]*:[^%]*$/.test(text) && process.getBuiltinModule("node:net").isIPv6(text));

export const hostname = lowerCaseHost.refine(
  (text) => dnsName.test(text),
  "It must be a DNS name, with no scheme, port or path.",
);

export const host = lowerCaseHost.refine(
  (text) => dnsName.test(text) || isIpAddress(text),
  "It must be a DNS name or an IP address, with no scheme, port or path.",
);

export const ipAddress = z.string().trim().toLowerCase().refine(isIpAddress, "It must be an IP address.");

function isNetwork(text: string): boolean {
  const family = familyOf(text);
  if (!family.isValidCIDR(text) || !isIpAddress(text.slice(0, text.indexOf("/")))) return false;
  const [address] = family.parseCIDR(text);
  return family.networkAddressFromCIDR(text).toString() === address.toString();
}

export const cidr = z
  .string()
  .trim()
  .toLowerCase()
  .refine(isNetwork, "It must be a network such as 10.0.0.0/24, with no host bits set.");

export const port = z.int().min(1).max(65_535);

function addressWith(scheme: RegExp, expected: string): z.ZodString {
  const form = new RegExp(`^${scheme.source}://([a-z0-9.-]+|\\[[0-9a-f:]+\\])(:\\d{1,5})?(/[\\w.~%/+@:-]*)?$`);
  return z
    .string()
    .overwrite((text) =>
      text
        .trim()
        .replace(/^[^/]*\/\/[^/]*/, (origin) => origin.toLowerCase())
        .replace(/\/+$/, ""),
    )
    .refine(
      (text) => form.test(text) && URL.canParse(text),
      `It must be ${expected} address, with no password or query.`,
    );
}

/** Lower-cased up to its path, and without a trailing slash. */
export const url = addressWith(/https?/, "an http:// or https://");
export const httpsUrl = addressWith(/https/, "an https://");

export const exactVersion = word(/^\d+\.\d+\.\d+$/, "an exact version such as 1.2.3").refine(
  (text) => !/\d{16}/.test(text),
  "No version has so long a number.",
);

export const absolutePath = word(
  /^(\/(?!\.\.?(\/|$))[\w.@+-]+)+\/?$/,
  "an absolute path of letters, digits and . _ @ + -",
).overwrite((text) => text.replace(/\/$/, ""));

/** Any text, kept exactly as written. */
export const freeText = z
  .string()
  .max(limits.textLength)
  .refine(
    (text) => !/(?![\t\n])[\p{Cc}\p{Cs}]/u.test(text),
    "It must hold no control characters other than tab and newline.",
  )
  .refine(
    (text) => text === text.normalize("NFC"),
    "It must be in Unicode form NFC, since HCL would change it to that.",
  );

export const textLine = freeText.refine((text) => !/[\n\u2028\u2029]/.test(text), "It must be one line.");

/** Settings that the schema does not model. The generator checks them against its key list. */
export const passThrough = z.record(z.string(), z.unknown());
