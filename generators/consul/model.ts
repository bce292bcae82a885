import type { Cluster } from "../app/model.ts";

/** One datacenter, as an installer sees it. Paths are relative to the output folder. */
export interface DatacenterRollout {
  readonly name: string;
  readonly cluster: Cluster;
  readonly namespaceLabels: Readonly<Record<string, string>>;
  readonly valuesFile: string;
  /** A local chart of config entries and PeeringAcceptors, installed once Consul is up. */
  readonly configChart: string | undefined;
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

export interface ConsulModel {
  readonly rollout: ConsulRollout;
}

declare module "../../lib/generator.ts" {
  interface Models {
    readonly consul?: ConsulModel;
  }
}
