import type { Rule } from "../../lib/rules/rule.ts";
import { configRules } from "./config-rules.ts";
import { jobRules } from "./job-rules.ts";
import { boundaryIssue, boundarySource, jobSpecification } from "./links.ts";

const entrypointDocs = "https://doc.traefik.io/traefik/reference/install-configuration/entrypoints/";
const server = boundarySource("internal/cmd/commands/server/server.go");

/** Failures that only a topology can have. */
const topologyRules = {
  portOverlap: {
    id: "boundary/port-overlap",
    severity: "error",
    absolute: true,
    reason: "Every entrypoint has a name and a port of its own.",
    symptom: "Traefik exits at start, or sends one worker's sessions to another.",
    cause: "A pool takes one port for each worker from `firstPort` on, and the range meets another port.",
    fix: "Move `firstPort`, and leave room for the pool to grow.",
    link: entrypointDocs,
    messages: ["address already in use"],
  },
  firstPort: {
    id: "boundary/first-port",
    severity: "error",
    absolute: true,
    reason: "Each of several pools names its first port, so that adding one never moves another.",
    symptom: "A new pool shifts the public addresses of running workers.",
    cause: "There are several pools, and one has no `firstPort`.",
    fix: "Set `firstPort` on every pool. One that ran alone until now keeps its port with 9202.",
    link: entrypointDocs,
  },
  apiHostReused: {
    id: "boundary/api-host-reused",
    severity: "warning",
    reason: "Workers need plain TCP, which whatever fronts the API may not carry.",
    symptom: "Workers never connect, although the API works.",
    cause: "`cluster.host` is the API's name, which often leads to an HTTP balancer or a CDN.",
    fix: "Give the cluster a name of its own that resolves straight to Traefik.",
    link: boundaryIssue(1219),
  },
  nameLength: {
    id: "boundary/name-length",
    severity: "error",
    absolute: true,
    reason: "A Nomad service's name has at most 63 characters.",
    symptom: "Nomad rejects a Boundary job for the name of its service.",
    cause: "The name is made from the pool's name and the environment.",
    fix: "Shorten the pool's name or the environment.",
    link: jobSpecification("service"),
    messages: ["Service name must be valid per RFC 1123"],
  },
  sharedKey: {
    id: "boundary/shared-key",
    severity: "error",
    absolute: true,
    reason: "The root, worker-auth and recovery keys are three different keys.",
    symptom: "A worker can decrypt the database's keys, or call the API with no login.",
    cause: "Two entries of `kms.keys` name the same key.",
    fix: "Name a different key for each.",
    link: boundarySource("internal/cmd/base/servers.go"),
  },
  managedKey: {
    id: "boundary/managed-key",
    severity: "error",
    absolute: true,
    reason: "`config` cannot replace a setting that other files depend on.",
    symptom: "boundary.hcl disagrees with the job, the Vault policy or Traefik.",
    cause: "Keelson derives the key from the topology, or it does not belong in this kind of server.",
    fix: "Remove it from `config`.",
  },
  oldVersion: {
    id: "boundary/old-version",
    severity: "error",
    reason: "The generated configuration is for Boundary 0.16 and later.",
    symptom: "An old Boundary ignores some of the generated settings, or does not start.",
    cause: "Older releases have other keys and another image.",
    fix: "Use 0.16.0 or later.",
    link: boundarySource("CHANGELOG.md"),
  },
  migration: {
    id: "boundary/migration",
    severity: "warning",
    reason: "Controllers never revert by themselves, since an older binary cannot run on a migrated database.",
    symptom: "After a change of version, the new controllers exit 2 and the deployment fails.",
    cause: "A controller runs only on the schema of its own version, and migrations go one way.",
    fix: "Back up the database, stop the controllers, run database-migrate.nomad.hcl, then start controllers and workers.",
    link: server,
    messages: ["Database schema must be updated to use this version", "Newer schema version"],
  },
  entrypointMoved: {
    id: "boundary/entrypoint-moved",
    severity: "warning",
    reason: "A running worker or controller advertises its entrypoint's address.",
    symptom: "Sessions drop, and new ones fail until Traefik, the firewall and the job agree again.",
    cause: "A port, a host or a name that is in use has changed.",
    fix: "Put the old value back, or open the new port, restart Traefik, and then run the job.",
    link: entrypointDocs,
  },
  poolRemoved: {
    id: "boundary/pool-removed",
    severity: "warning",
    reason: "Removing a job's file does not stop the job.",
    symptom: "A removed pool's workers stay registered, and are given sessions that cannot reach them.",
    cause: "A pool was removed or renamed, and its entrypoints went with it.",
    fix: "Stop the old job before you deploy, and delete its Vault role and policy.",
    link: "https://developer.hashicorp.com/nomad/commands/job/stop",
  },
  keyChanged: {
    id: "boundary/key-changed",
    severity: "warning",
    reason: "The database is encrypted under the root key, and workers log in with the worker-auth key.",
    symptom: "Controllers cannot decrypt the database, or refuse every worker.",
    cause: "The KMS, its location or a key's name has changed.",
    fix: "Put the old value back, unless the same key has moved there or the database is new.",
    link: boundarySource("internal/cmd/base/servers.go"),
  },
  databaseMoved: {
    id: "boundary/database-moved",
    severity: "warning",
    reason: "A controller waits for its database URL before it starts.",
    symptom: "New controllers stay pending on a missing secret.",
    cause: "The URL is now read from another place.",
    fix: "Store the URL in the new place, and apply the new policies, before you run the jobs.",
    link: jobSpecification("template"),
  },
} as const satisfies Record<string, Rule>;

export const rules = { ...jobRules, ...configRules, ...topologyRules };
