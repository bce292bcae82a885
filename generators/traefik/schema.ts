import * as z from "../../lib/lazy-zod.ts";
import {
  absolutePath,
  cidr,
  exactVersion,
  httpsUrl,
  ipAddress,
  passThrough,
  port,
  word,
} from "../../lib/topology/fields.ts";
import {
  entrypointName,
  imageRepository,
  jobMeta,
  nodePool,
  serviceName,
  slashedPath,
} from "../../platforms/nomad/fields.ts";
import { imageTag, nomadJob, runTimeAddress } from "../../platforms/nomad/job/settings.ts";
import { constraints, resources } from "../../platforms/nomad/placement.ts";

const fileInFolder = absolutePath.refine(
  (path) => path.lastIndexOf("/") > 0,
  "It must be inside a folder, since the job mounts that.",
);

const tls = z.strictObject({
  source: z
    .enum(["nomad", "files", "acme", "none"])
    .default("nomad")
    .describe(
      "A Nomad variable, files on Traefik's machines, or an ACME CA such as Let's Encrypt. With `none`, your own `config` and `nomadJob` provide it.",
    ),
  variable: slashedPath
    .max(128)
    .optional()
    .describe(
      "With `nomad`: the variable whose items `cert` and `key` hold PEM text. By default `nomad/jobs/traefik`.",
    ),
  certFile: fileInFolder.optional().describe("With `files`: the certificate and its chain."),
  keyFile: fileInFolder.optional().describe("With `files`: the private key."),
  email: word(/^[\w.+-]+@[\w-]+(\.[\w-]+)+$/, "an email address")
    .optional()
    .describe("With `acme`: the account's contact."),
  caServer: httpsUrl.optional().describe("With `acme`: the CA's directory. By default Let's Encrypt."),
});

const entrypoint = z.strictObject({
  port: port.describe("Its port."),
  protocol: z.enum(["tcp", "udp"]).default("tcp").describe("HTTP counts as TCP."),
  redirectToHttps: z.boolean().default(false).describe("Redirects every request to the API's entrypoint."),
});

export const traefikSchema = z.strictObject({
  format: z
    .enum(["toml", "yaml", "flags"])
    .default("toml")
    .describe("The form that your Traefik is configured in. With `flags`, the complete configuration is TOML."),
  trustedCidrs: z
    .array(cidr)
    .min(1)
    .optional()
    .describe("Where Traefik runs, as Boundary sees it. By default, every private IPv4 network."),
  tls: tls.prefault({}).describe("Where the API's certificate comes from."),
  entrypoints: z.record(entrypointName, entrypoint).default({}).describe("Entrypoints of your own, beside Boundary's."),
  hasApiEntrypoint: z
    .boolean()
    .default(false)
    .describe("Whether your own Traefik has the API's entrypoint already. The entrypoints file then leaves it out."),
  listenAddress: ipAddress.optional().describe("The one address that every entrypoint binds. By default, all."),
  job: z.boolean().default(true).describe("Whether to generate a Nomad job that runs Traefik."),
  jobName: serviceName.describe(
    "The name of that job and its service, with no environment added. By default `traefik`.",
  ),
  version: exactVersion.default("3.7.10").describe("The version that the job runs."),
  image: imageRepository.default("traefik").describe("The job's image, without its tag."),
  nodePool: nodePool.describe("The Nomad node pool that runs Traefik, in place of `nomad.nodePool`."),
  meta: jobMeta.describe("Added to the `meta` of Traefik's job."),
  constraints: constraints.describe("Which Nomad clients of its node pool run Traefik. By default, all of them."),
  resources: resources(512).describe("What each Traefik is given."),
  nomadJob: nomadJob.describe("Further settings for Traefik's Nomad job."),
  asBefore: z
    .strictObject({
      markDefaults: z
        .boolean()
        .optional()
        .describe("`false` marks no entrypoint `asDefault`, so a router that names none joins Boundary's too."),
      killTimeout: word(/^\d{1,3}s$/, "seconds, such as 5s")
        .optional()
        .describe("The job's `kill_timeout`, in place of 15s."),
      imageTag: imageTag.describe("The image's tag in place of `version`, such as `v3.3` or one with a digest."),
      count: z
        .int()
        .min(1)
        .max(1000)
        .optional()
        .describe("Runs this many as a service job, in place of one on every client."),
      hostNetwork: z
        .boolean()
        .optional()
        .describe("`false` maps each port into the container, in place of the host's network."),
      service: z.boolean().optional().describe("`false` registers no service but those under `nomadJob`."),
      identity: z
        .boolean()
        .optional()
        .describe("`false` does not give Traefik the task's identity as its Nomad token."),
      catalogueAddress: runTimeAddress.optional().describe("Where the job's Traefik reaches Nomad or Consul."),
    })
    .optional()
    .describe("Built-in fixes that Traefik does not take yet."),
  config: passThrough.default({}).describe("Further static configuration, such as `accessLog` or `metrics`."),
});

export type TraefikSection = z.infer<typeof traefikSchema>;
