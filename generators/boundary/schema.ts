import * as z from "../../lib/lazy-zod.ts";
import { byName, exactVersion, host, hostname, passThrough, port, url, word } from "../../lib/topology/fields.ts";
import {
  datacenters,
  entrypointName,
  imageRepository,
  jobId,
  jobMeta,
  nodePool,
  pemCertificates,
  serviceName,
  slashedPath,
} from "../../platforms/nomad/fields.ts";
import { nomadJob } from "../../platforms/nomad/job/settings.ts";
import { constraints, resources } from "../../platforms/nomad/placement.ts";
import { accessSchema, printable } from "./access-schema.ts";
import { controllerAsBefore, workerAsBefore } from "./as-before-schema.ts";

const description = printable
  .max(1000)
  .refine((text) => !/^(env|file|string):/i.test(text), "Boundary would read this as the place to load the text from.");

/** Nomad kills a task that passes its memory. HashiCorp's own charts set this limit for both roles. */
const serverMemory = 1024;

const sqlName = word(/^[a-z_][a-z0-9_]{0,53}$/, "lower-case letters, digits and underscores").optional();

const cloudName = word(/^[A-Za-z0-9][\w.:-]*$/, "letters, digits and . _ : -");

function keysOf(pattern: RegExp, expected: string): z.ZodType<Partial<Record<KeyName, string>>> {
  const key = word(pattern, expected).optional();
  return z
    .strictObject({
      root: key.describe("Encrypts the database's own keys. By default `boundary-root`."),
      workerAuth: key.describe("Lets a worker log in. By default `boundary-worker-auth`."),
      recovery: key.describe("Used only with `recovery`. By default `boundary-recovery`."),
    })
    .prefault({})
    .describe("Other names for the keys. The defaults end in the environment, and on AWS start with `alias/`.");
}

const kms = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("transit").describe("Vault's transit engine, reached through Nomad's workload identity."),
    address: url.describe("Vault's address, as the containers reach it."),
    mount: slashedPath.default("transit").describe("Where the transit engine is mounted."),
    caCert: pemCertificates
      .optional()
      .describe("The CA that signed Vault's certificate, as PEM text, unless it is a public one."),
    serverName: hostname.optional().describe("The name in Vault's certificate, if the address has another."),
    keys: keysOf(/^\w([\w.-]*\w)?$/, "letters, digits and . _ -"),
  }),
  z.strictObject({
    type: z.literal("awskms").describe("AWS KMS, with the credentials of the Nomad client's instance."),
    region: word(/^[a-z]+(-[a-z]+)+-\d+$/, "a region such as eu-west-1").describe("The keys' region."),
    keys: keysOf(/^\w[\w:/-]*$/, "a key's id, ARN or alias"),
  }),
  z.strictObject({
    type: z.literal("gcpckms").describe("Google Cloud KMS, with the service account of the Nomad client's instance."),
    project: cloudName.describe("The key ring's project."),
    region: cloudName.default("global").describe("The keys' region."),
    keyRing: cloudName.describe("The key ring."),
    keys: keysOf(/^\w[\w-]{0,62}$/, "at most 63 letters, digits, hyphens and underscores"),
  }),
  z.strictObject({
    type: z.literal("azurekeyvault").describe("Azure Key Vault, with the managed identity of the Nomad client."),
    vaultName: word(/^[A-Za-z][A-Za-z0-9-]{2,23}$/, "3 to 24 letters, digits and hyphens").describe("The key vault."),
    keys: keysOf(/^[A-Za-z0-9][A-Za-z0-9-]{0,126}$/, "letters, digits and hyphens"),
  }),
]);

const pool = z.strictObject({
  count: z.int().min(1).max(200).default(1).describe("How many workers. Each gets its own entrypoint and port."),
  publicHost: host
    .optional()
    .describe("The name or address at which users' clients reach Traefik for these workers. By default, `host`."),
  firstPort: port
    .optional()
    .describe("The first worker's public port; the others follow it. A lone pool may omit it, and gets 9202."),
  spare: z
    .int()
    .min(0)
    .max(200)
    .default(0)
    .describe("Entrypoints kept for later workers, since adding one restarts Traefik and cuts every session."),
  names: z
    .strictObject({
      job: jobId.describe("The pool's job, and its Vault role and policy. By default `boundary-worker-POOL`."),
      service: serviceName.describe("The workers' service. By default `boundary-worker-POOL`."),
      entrypoint: entrypointName.optional().describe("The first worker's entrypoint."),
    })
    .prefault({})
    .describe("Names to keep for a pool that runs already. The environment is not added to them."),
  description: description.optional().describe("Shown beside each worker in Boundary."),
  tags: z
    .record(
      word(/^[A-Za-z_][\w-]{0,127}$/, "letters, digits, hyphens and underscores"),
      z.array(printable.max(512)).min(1),
    )
    .default({})
    .describe("What a target's worker filter can match. Lower case, and no commas."),
  datacenters: datacenters
    .optional()
    .describe("The Nomad datacenters that may run this pool, in place of `nomad.datacenters`."),
  nodePool: nodePool.describe("The Nomad node pool that runs these workers, in place of `nomad.nodePool`."),
  meta: jobMeta.describe("Added to the `meta` of this pool's job."),
  constraints: constraints.describe("Which Nomad clients may run this pool."),
  resources: resources(serverMemory).describe("What each worker is given."),
  drainSeconds: z
    .int()
    .min(10)
    .max(86_400)
    .default(30)
    .describe("How long a stopping worker may wait for its open connections to end."),
  config: passThrough.default({}).describe("Further settings for the workers' boundary.hcl."),
  nomadJob: nomadJob.describe("Further settings for this pool's Nomad job."),
  asBefore: workerAsBefore.optional().describe("Built-in fixes that this pool does not take yet."),
});

export const boundarySchema = z.strictObject({
  host: hostname.describe("The DNS name of the API and the admin UI. It must resolve to Traefik."),
  version: exactVersion.default("0.21.3").describe("Boundary's version, which must match the database's schema."),
  image: imageRepository.default("hashicorp/boundary").describe("The image, without its tag."),
  controllers: z
    .int()
    .min(1)
    .max(100)
    .default(1)
    .describe("How many controllers. With one, each redeploy ends every open connection."),
  names: z
    .strictObject({
      job: jobId.describe("The controllers' job, and its Vault role and policy. By default `boundary-controller`."),
      apiService: serviceName.describe("The API's service and router. By default `boundary-api`."),
      clusterService: serviceName.describe("The service that workers look up. By default `boundary-cluster`."),
      clusterEntrypoint: entrypointName
        .optional()
        .describe("The entrypoint that all controllers share. By default `boundary-controller`."),
    })
    .prefault({})
    .describe("Names to keep for controllers that run already. The environment is not added to them."),
  description: description.optional().describe("Shown beside each controller in Boundary."),
  nodePool: nodePool.describe(
    "The Nomad node pool that runs the controllers and the database jobs, in place of `nomad.nodePool`.",
  ),
  meta: jobMeta.describe("Added to the `meta` of the controllers' job and the database jobs."),
  metrics: z
    .boolean()
    .default(false)
    .describe("Registers each controller's and worker's ops port as a service for Prometheus. It is never routed."),
  constraints: constraints.describe("Which Nomad clients may run the controllers and the database jobs."),
  resources: resources(serverMemory).describe("What each controller is given."),
  config: passThrough.default({}).describe("Further settings for the controllers' boundary.hcl."),
  nomadJob: nomadJob.describe("Further settings for the controllers' Nomad job."),
  asBefore: controllerAsBefore.optional().describe("Built-in fixes that the controllers do not take yet."),
  api: z
    .strictObject({
      entrypoint: entrypointName.default("websecure").describe("Its name. Environments that share a Traefik share it."),
      port: port.default(443).describe("Its port."),
      certResolver: word(/^[\w-]+$/, "letters, digits, hyphens and underscores")
        .optional()
        .describe("A certificate resolver of your own Traefik, for the API's router to name."),
      middlewares: z
        .array(word(/^[\w-]+(@\w+)?$/, "a middleware's name, such as office@file"))
        .optional()
        .describe("The Traefik middlewares of the API's router, in order."),
      middlewareOptions: z
        .record(
          word(/^[\w-]+(\.[\w[\]-]+)+$/, "a middleware's name and option, joined by dots"),
          printable.refine((text) => !text.includes("${"), "Nomad would fill in ${…} here."),
        )
        .optional()
        .describe("Defines middlewares in the service's tags. A key is what follows `traefik.http.middlewares.`."),
    })
    .prefault({})
    .describe("The Traefik entrypoint that serves the API over HTTPS."),
  cluster: z
    .strictObject({
      route: z
        .enum(["direct", "traefik"])
        .default("direct")
        .describe("`direct` if every worker can reach the controllers' Nomad clients, or else `traefik`."),
      host: host.optional().describe("Where workers reach Traefik by plain TCP. Required with `route: traefik`."),
      port: port.default(9201).describe("The port of the entrypoint that all controllers share."),
      firstPort: port
        .optional()
        .describe(
          "With `route: traefik` and several controllers, the first one's own port. By default 20 below `port`.",
        ),
    })
    .prefault({})
    .describe("How workers reach controllers."),
  kms: kms.describe("Where Boundary's keys are kept."),
  recovery: z
    .boolean()
    .default(false)
    .describe(
      "Gives the controllers the recovery key, whose users need no login. Switch it on only while you need it.",
    ),
  database: z
    .strictObject({
      source: z
        .enum(["vault", "nomad"])
        .optional()
        .describe("A Vault secret or a Nomad variable. By default Vault with the transit KMS, and otherwise Nomad."),
      path: slashedPath
        .max(128)
        .optional()
        .describe("Its path, under which the item `url` holds the URL. By default `boundary/database`."),
      existing: z
        .boolean()
        .default(false)
        .describe(
          "Whether Boundary has initialised it already. There is then no init job, and the README is a cut-over.",
        ),
      name: sqlName.describe("Its name, for preflight and backups. By default `boundary`, with the environment."),
      owner: sqlName.describe("The role that owns it. By default, the same as `name`."),
    })
    .prefault({})
    .describe("The PostgreSQL database, and where the jobs read its URL."),
  vault: z
    .strictObject({
      namespace: slashedPath.optional().describe("The Vault Enterprise namespace."),
      authPath: slashedPath.default("jwt-nomad").describe("Where the JWT auth method that trusts Nomad is mounted."),
      kvMount: slashedPath.default("secret").describe("The KV version 2 engine that holds the database's URL."),
    })
    .prefault({})
    .describe("How the jobs use Vault, if they do."),
  workers: byName(pool)
    .refine((pools) => Object.keys(pools).length > 0, "It must hold at least one pool, or no session can start.")
    .describe("Pools of identical workers. Each pool is one Nomad job."),
  access: accessSchema.optional().describe("Who may reach which targets. It becomes a Terraform root module."),
});

export type KeyName = "root" | "workerAuth" | "recovery";
export type BoundarySection = z.infer<typeof boundarySchema>;
/** The section as a topology writes it, with no defaults. */
export type BoundaryDraft = z.input<typeof boundarySchema>;
export type PoolSection = z.infer<typeof pool>;
export type Kms = z.infer<typeof kms>;
