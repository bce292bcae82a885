import type { Context } from "../../lib/generator.ts";
import { groupBy } from "../../lib/models/group-by.ts";
import { overlay, withoutComments } from "../../lib/render/commented.ts";
import { valueAt } from "../../lib/topology/key-path.ts";
import type { Mapping } from "../../lib/topology/key-path.ts";
import type { Cluster } from "../app/model.ts";
import { configEntries, grantsOf, peeringEntry, peeringsOf } from "./config-entries.ts";
import type { Entry } from "./config-entries.ts";
import type { ConsulSection } from "./schema.ts";
import { workloadsOf } from "./services.ts";
import type { Workload } from "./services.ts";
import { primaryOf, sitesOf } from "./sites.ts";
import type { Site } from "./sites.ts";
import { federationSecretOf, helmValues } from "./values.ts";

/** One datacenter, as an installer sees it. Paths are relative to the output folder. */
export interface DatacenterRollout {
  readonly name: string;
  readonly cluster: Cluster;
  readonly namespaceLabels: Readonly<Record<string, string>>;
  readonly valuesFile: string;
  /** A local chart of config entries, installed once Consul is up. */
  readonly configChart: string | undefined;
  /** A local chart of PeeringAcceptors, installed after `configChart` and before their tokens are copied. */
  readonly acceptorChart: string | undefined;
  /** A local chart of PeeringDialers, installed once their tokens have arrived. */
  readonly dialerChart: string | undefined;
}

/** The acceptor's controller writes `secret`, which must be copied to the dialer's cluster under the same name. */
export interface Peering {
  readonly acceptor: string;
  readonly dialer: string;
  readonly secret: string;
}

/** What an installer needs to know. The release and `global.name` are both `name`. */
export interface ConsulRollout {
  readonly mode: "single" | "federation" | "peering";
  readonly name: string;
  readonly namespace: string;
  readonly chartVersion: string;
  /** Under federation, the primary comes first. */
  readonly datacenters: readonly DatacenterRollout[];
  readonly federation:
    | {
        readonly primary: string;
        readonly secret: string;
        /** `pre-shared`: the installer writes caCert, caKey, gossipEncryptionKey and replicationToken to every cluster. */
        readonly source: "primary" | "pre-shared";
      }
    | undefined;
  readonly peerings: readonly Peering[];
}

export interface Datacenter extends Site, DatacenterRollout {
  /** The Helm values that follow from the topology's own keys, with their comments. */
  readonly generated: Mapping;
  /** The same, under the pass-throughs. */
  readonly values: Mapping;
  /** `values` as Helm will read them. */
  readonly plainValues: Mapping;
  readonly entries: readonly Entry[];
  readonly acceptors: readonly Entry[];
  readonly dialers: readonly Entry[];
  readonly workloads: readonly Workload[];
}

export interface ConsulModel {
  readonly rollout: ConsulRollout;
  readonly section: ConsulSection;
  readonly datacenters: readonly Datacenter[];
}

declare module "../../lib/generator.ts" {
  interface Models {
    readonly consul?: ConsulModel;
  }
}

export const privileged = { "pod-security.kubernetes.io/enforce": "privileged" };

/** The Helm value at a dotted path, where the values file sets it. */
export function setting({ plainValues }: Pick<Datacenter, "plainValues">, path: string): unknown {
  return valueAt(plainValues, path.split("."));
}

/** With these, one of Consul's own pods uses the node's files, network or ports. */
const hostAccess = [
  "global.metrics.datadog.dogstatsd.enabled",
  "connectInject.cni.enabled",
  "client.enabled",
  "server.exposeGossipAndRPCPorts",
  "meshGateway.hostNetwork",
  "meshGateway.hostPort",
];

export function consulModel(section: ConsulSection, context: Context): ConsulModel {
  const sites = sitesOf(section, context);
  const primary = primaryOf(section);
  const primarySite = sites.find((site) => site.role === "primary");
  const peerings = peeringsOf(section);
  const allWorkloads = workloadsOf(section);
  const workloads = groupBy(allWorkloads, (workload) => workload.datacenter);
  const grants = groupBy(grantsOf(allWorkloads, primary), (grant) => grant.owner);
  const accepted = groupBy(peerings, (peering) => peering.acceptor);
  const dialed = groupBy(peerings, (peering) => peering.dialer);

  const datacenters = sites.map((site): Datacenter => {
    const generated = helmValues(section, site, primarySite);
    const values = overlay(overlay(generated, section.values), site.section.values);
    const plainValues = withoutComments(values) as Mapping;
    const acceptors = (accepted.get(site.name) ?? []).map((peering) => peeringEntry("PeeringAcceptor", peering));
    const entries = configEntries(section, site, grants.get(site.name) ?? []);
    const dialers = (dialed.get(site.name) ?? []).map((peering) => peeringEntry("PeeringDialer", peering));
    const chart = (folder: string, held: readonly Entry[]): string | undefined =>
      held.length === 0 ? undefined : `consul/${site.name}/${folder}`;
    const needsHost = hostAccess.some((path) => setting({ plainValues }, path));
    return {
      ...site,
      namespaceLabels: site.rke2?.cis && needsHost ? privileged : {},
      valuesFile: `consul/${site.name}/values.yaml`,
      configChart: chart("config", entries),
      acceptorChart: chart("acceptors", acceptors),
      dialerChart: chart("dialers", dialers),
      generated,
      values,
      plainValues,
      entries,
      acceptors,
      dialers,
      workloads: workloads.get(site.name) ?? [],
    };
  });

  const { mode, name, namespace, chartVersion, federationSecret: source } = section;
  const federation = primary === undefined ? undefined : { primary, secret: federationSecretOf(section), source };
  return { section, datacenters, rollout: { mode, name, namespace, chartVersion, datacenters, federation, peerings } };
}
