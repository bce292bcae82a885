/** What decides whether a workload can run on the cluster. */
export interface Rke2Traits {
  /** Servers and agents that an ordinary pod can be scheduled on. */
  readonly schedulableNodes: number;
  readonly serviceLb: boolean;
  /** Any but `none` holds host ports 80 and 443. Traefik brings the Gateway API CRDs. */
  readonly ingress: "ingress-nginx" | "traefik" | "none";
  readonly cis: boolean;
  readonly serviceCidrs: readonly string[];
  readonly clusterDomain: string;
}

export interface Rke2Model {
  readonly clusters: ReadonlyMap<string, { readonly traits: Rke2Traits }>;
}

declare module "../../lib/generator.ts" {
  interface Models {
    readonly rke2?: Rke2Model;
  }
}
