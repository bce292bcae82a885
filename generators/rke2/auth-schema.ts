import * as z from "../../lib/lazy-zod.ts";
import { absolutePath, freeText, name, textLine, word } from "../../lib/topology/fields.ts";
import { image } from "../../platforms/kubernetes/fields.ts";

// Not `httpsUrl`, which drops a trailing slash: the text must equal the tokens' `iss`, and Auth0's ends in one.
const issuerUrl = word(
  /^https:\/\/([\w.-]+|\[[0-9a-f:]+\])(:\d{1,5})?(\/[\w.~%/+@:-]*)?$/,
  "an https:// address, with no password or query",
).refine((text) => URL.canParse(text), "It must be a valid address.");

const someText = textLine.min(1);
const pinnedImage = image.regex(/:[^/]+$/, "It must be an image with a tag or a digest.");

const issuer = z.strictObject({
  url: issuerUrl.describe("The issuer, exactly as its tokens give it in `iss`."),
  audiences: z.array(someText).min(1).describe("Client ids. A token must be meant for one of them."),
  usernameClaim: someText.default("sub").describe("The claim that names the user."),
  usernamePrefix: textLine.default("oidc:").describe("Goes before each user's name."),
  groupsClaim: textLine
    .default("groups")
    .describe("The claim that lists the user's groups. If empty, tokens give no groups."),
  groupsPrefix: textLine.default("oidc:").describe("Goes before each group's name."),
  requiredClaims: z
    .record(someText, textLine)
    .default({})
    .describe("Claims that a token must have, each with its value."),
  certificateAuthority: freeText.optional().describe("The issuer's certificate authority as PEM, if it is private."),
  adminGroups: z.array(someText).default([]).describe("Groups, without the prefix, that are bound to cluster-admin."),
});

const writer = z.strictObject({
  gid: z.int().min(1).max(2_147_483_647).describe("The group that may write the file. No user on a server is in it."),
  namespace: name.describe("The writer's namespace."),
  deployment: name.optional().describe("The writer's Deployment. Give this or `daemonSet`."),
  daemonSet: name.optional().describe("The writer's DaemonSet. Give this or `deployment`."),
  container: name.optional().describe("The container that writes. By default, the workload's name."),
  mountPath: absolutePath.default("/etc/rancher/auth-conf.yaml").describe("Where that container expects the file."),
});

const sync = z.strictObject({
  namespace: name.default("auth-sync").describe("The namespace of the Secret and the DaemonSet."),
  secret: name.default("auth-conf").describe("The Secret's name."),
  shellImage: pinnedImage.default("busybox:1.37.0-musl").describe("An image with a statically linked /bin/busybox."),
  apiServerImage: pinnedImage
    .optional()
    .describe("The image whose kube-apiserver judges each file. By default, registry.k8s.io's of the same version."),
});

export const auth = z.strictObject({
  issuers: z
    .array(issuer)
    .max(64)
    .default([])
    .describe("OIDC issuers. With `writer` or `sync` they only seed the file."),
  writer: writer.optional().describe("A non-root pod that writes the file on the host."),
  sync: sync.optional().describe("Keeps the file in a Secret, which a DaemonSet copies onto every server."),
  worldWritable: z
    .boolean()
    .default(false)
    .describe("Mode 0666, by which any local user can become cluster admin. Refused unless `allow` names the rule."),
});

export type Auth = z.infer<typeof auth>;
export type Issuer = z.infer<typeof issuer>;
export type Writer = z.infer<typeof writer>;
export type Sync = z.infer<typeof sync>;
