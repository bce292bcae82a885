import * as z from "../../lib/lazy-zod.ts";
import { textLine, word } from "../../lib/topology/fields.ts";
import { imageTag, runTimeAddress, templateAction } from "../../platforms/nomad/job/settings.ts";

// Each key holds one built-in fix back, for a Boundary that ran without it.

const duration = word(/^(\d+(ms|s|m|h))+$/, "a duration such as 5s");
const signal = word(/^SIG[A-Z]+[12]?$/, "a signal such as SIGTERM");
const switched = (meaning: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(meaning);

export const checkSchema = z.strictObject({
  path: word(/^\/[\w./?=&-]*$/, "a path such as /health")
    .optional()
    .describe("Makes it an HTTP check of this path. Without one, it is a TCP check."),
  port: z.literal("ops").optional().describe("Checks the ops listener, in place of the service's own port."),
  interval: duration.describe("The time between checks."),
  timeout: duration.describe("How long one may take."),
});

const checks = z.array(checkSchema).optional();

const serverName = word(/^[a-z0-9][a-z0-9_.-]*$/, "lower-case letters, digits and . _ -").optional();

const filledInName = word(
  /^([a-z0-9_.-]|\{\{ ?env "[\w.-]+" ?\}\})+$/,
  'lower-case letters, digits and . _ -, with any {{ env "NAME" }}',
);

const upstreamsTemplate = word(
  new RegExp(`^\\[([\\w.:"[\\], -]|${templateAction})*\\]$`),
  "a list of addresses, or the text of one in which Nomad's template fills in {{ }}",
);

const route = z.array(textLine.regex(/^traefik\./, "It must be a tag that starts with `traefik.`.")).optional();

export const workerAsBefore = z.strictObject({
  name: filledInName
    .optional()
    .describe('The name in Boundary. For more than one server it needs an `{{ env "NAME" }}` that tells them apart.'),
  namePrefix: serverName.describe("Each server's name is this, followed by its allocation's index."),
  auditEvents: switched("`false` logs no audit events."),
  observationEvents: switched("`false` logs no observations."),
  systemEvents: switched("`false` logs no system events."),
  eventFormat: z
    .enum(["cloudevents-json", "cloudevents-text", "hclog-json", "hclog-text"])
    .optional()
    .describe("The format of the sink that writes every event to stderr."),
  stderrSink: switched("`false` leaves that sink out, so that only those under `config` remain."),
  opsListener: switched("`false` leaves out the ops listener. A TCP check then takes the place of /health."),
  checks: checks.describe("The checks of the API's or the workers' service. An empty list means none."),
  tlsPassthrough: switched("`false` leaves `tls.passthrough` off the TCP routers."),
  killSignal: signal.optional().describe("The signal that stops the task, in place of SIGINT."),
  killTimeout: duration.optional().describe("The task's `kill_timeout`, at most 10m. It overrides `drainSeconds`."),
  shutdownDelay: duration.optional().describe("The task's `shutdown_delay`."),
  mlock: switched("`true` lets Boundary lock its memory."),
  ipcLock: switched("`false` does not ask for the ipc_lock capability."),
  privileged: switched("`true` runs the container privileged. It needs `boundary/privileged` under `allow`."),
  tokenRenewal: switched("`true` has Boundary renew its Vault token, as Nomad does too."),
  vaultChange: word(/^(noop|SIG[A-Z]+[12]?)$/, "noop, or a signal such as SIGHUP")
    .optional()
    .describe("What a new Vault token causes in place of a restart: `noop`, or a signal. It needs `allow`."),
  reloadUpstreams: switched("`false` restarts a worker when the controllers move, in place of sending SIGHUP."),
  spread: switched("`false` does not spread the allocations over clients."),
  imageTag: imageTag.describe("The image's tag in place of `version`, such as `0.19` or one with a digest."),
  vaultRole: z
    .union([z.literal(false), word(/^[\w.-]+$/, "letters, digits and . _ -")])
    .optional()
    .describe("The Vault role in place of the job's own. With `false`, the job names none and gets the default."),
  vaultIdentity: switched("`false` leaves the identity for Vault to Nomad's `default_identity`, or to `nomadJob`."),
  route: route.describe("Traefik tags in place of the API's or the workers' route. An empty list means no route."),
  publicAddress: runTimeAddress.optional().describe("The `public_addr` or `public_cluster_addr` to advertise."),
  upstreams: z
    .union([z.array(word(/^[\w.:[\]-]+$/, "a host with or without a port")).min(1), upstreamsTemplate])
    .optional()
    .describe("A worker's `initial_upstreams`: a list of addresses, or the text of a template that writes one."),
});

export const controllerAsBefore = workerAsBefore.omit({ reloadUpstreams: true, upstreams: true }).extend({
  clusterRoute: route.describe("Traefik tags in place of the route that workers use. An empty list means no route."),
  clusterChecks: checks.describe("The checks of the service that workers look up."),
  gracefulWait: duration.optional().describe("Boundary's `graceful_shutdown_wait_duration`, in place of 10s."),
  forwardedFor: switched("`false` believes no X-Forwarded-For header."),
  apiTls: switched("`false` leaves `tls` off the API's router, so that its entrypoint decides."),
  autoRevert: switched("`true` lets Nomad go back to the last version after a failed update."),
});

export type AsBefore = z.infer<typeof workerAsBefore> & z.infer<typeof controllerAsBefore>;
export type Check = z.infer<typeof checkSchema>;
