import * as z from "../../lib/lazy-zod.ts";
import { byName, freeText, host, hostname, name, port, word } from "../../lib/topology/fields.ts";
import { pemCertificates } from "../../platforms/nomad/fields.ts";

/** What Go counts as printable, which is all that Boundary accepts. It trims spaces too. */
export const printable = freeText.regex(
  /^(?! )[\p{L}\p{M}\p{N}\p{P}\p{S} ]+(?<! )$/u,
  "It must be one line of printable text, with no space at either end.",
);

const groups = z
  .array(printable.max(127).refine((text) => !text.includes("`"), "Boundary's filters cannot hold a backquote."))
  .default([]);

const description = printable.max(1000).optional().describe("Shown beside it in Boundary.");

// Kept as written, since it must equal the `iss` of the tokens, with or without a slash at its end.
const issuer = word(
  /^(https:\/\/[A-Za-z0-9.-]+|http:\/\/(localhost|127\.0\.0\.1))(:\d{1,5})?(\/[\w.~%/+@:-]*)?$/,
  "an https:// address, with no password or query",
).refine(
  (text) => !text.includes("/.well-known"),
  "It must be the issuer itself. Leave out /.well-known and the rest.",
);

const algorithms = ["RS256", "RS384", "RS512", "ES256", "ES384", "ES512", "PS256", "PS384", "PS512", "EdDSA"] as const;

const oidc = z.strictObject({
  issuer: issuer.describe("The issuer, exactly as its tokens name it. The controllers must be able to reach it."),
  clientId: printable.max(1000).describe("Boundary's client id there. The secret is a Terraform variable."),
  scopes: z
    .array(
      word(/^[\w.:/-]+$/, "a scope's name").refine(
        (text) => text !== "openid",
        "Boundary adds openid itself, and refuses it here.",
      ),
    )
    .default(["profile", "email"])
    .describe("The scopes to ask for, beside `openid`. Add `groups` if the issuer has it, as Okta and Dex do."),
  groupsClaim: word(/^[\w.:/-]+$/, "a claim's name")
    .default("groups")
    .describe("The claim that lists a user's groups."),
  groupsFrom: z
    .enum(["token", "userinfo"])
    .default("token")
    .describe("Whether that claim is in the ID token, or comes from the userinfo endpoint."),
  signingAlgorithms: z.array(z.enum(algorithms)).min(1).default(["RS256"]).describe("What the issuer signs with."),
  caCert: pemCertificates.optional().describe("The CA of the issuer's certificate, as PEM text, unless it is public."),
});

const target = z.strictObject({
  address: host.describe("Its DNS name or IP address, as the workers reach it."),
  port: port.describe("Its TCP port."),
  pool: name.optional().describe("The worker pool that can reach it. Required if there are several."),
  alias: hostname.optional().describe("A name such as `orders.db`, for `boundary connect orders.db`."),
  users: groups.describe("Groups that may connect to this target, beside the project's."),
  sessionSeconds: z.int().min(1).max(2_147_483_647).optional().describe("The longest session. By default 8 hours."),
  description,
});

const project = z.strictObject({
  users: groups.describe("The groups that may connect to every target in it, as the issuer names them."),
  targets: byName(target).default({}).describe("Its TCP targets."),
  description,
});

export const accessSchema = z.strictObject({
  org: name.optional().describe("The name of the org that holds the projects. By default, the platform's."),
  oidc: oidc.describe("The OpenID Connect issuer that users log in through."),
  admins: groups.describe("The groups that administer all of Boundary, as the issuer names them."),
  projects: byName(project).default({}).describe("Projects, each with its targets and their users."),
});

export type AccessSection = z.infer<typeof accessSchema>;
export type TargetSection = z.infer<typeof target>;
