import * as z from "../../lib/lazy-zod.ts";
import { textLine, word } from "../../lib/topology/fields.ts";

/** The path of a Nomad variable, or of something in Vault. */
export const slashedPath = word(
  /^[\w-]+(\/[\w-]+)*$/,
  "letters, digits, hyphens and underscores, with / between parts",
);

export const imageRepository = word(
  /^([a-z0-9.-]+(:\d+)?\/)?[a-z0-9][a-z0-9._-]*(\/[a-z0-9][a-z0-9._-]*)*$/,
  "an image's name with no tag, since `version` is the tag",
);

export const pemCertificates = word(
  /^(-----BEGIN CERTIFICATE-----\n([A-Za-z0-9+/=]+\n)+-----END CERTIFICATE-----\n*)+$/,
  "one or more PEM certificates, and no key",
);

export const datacenters = z.array(word(/^[\w*.-]+$/, "a datacenter's name, or *")).min(1);

export const nodePool = word(/^[\w-]{1,128}$/, "letters, digits, hyphens and underscores").optional();

export const jobMeta = z
  .record(word(/^[A-Za-z_][\w-]*$/, "letters, digits, hyphens and underscores"), textLine)
  .default({});

export const jobId = word(/^\w[\w.-]{0,99}$/, "at most 100 letters, digits and . _ -").optional();

export const serviceName = word(
  /^[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$/,
  "at most 63 letters, digits and hyphens, with no hyphen at either end",
).optional();

/** A Traefik entrypoint. It is a port's label in Traefik's job too. */
export const entrypointName = word(
  /^[A-Za-z][\w-]{0,62}$/,
  "at most 63 letters, digits, hyphens and underscores, starting with a letter",
);
