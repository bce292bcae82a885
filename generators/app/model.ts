import type { Context } from "../../lib/generator.ts";
import { suggestion } from "../../lib/rules/nearest.ts";
import { isMapping, valueAt } from "../../lib/topology/key-path.ts";
import type { KeyPath } from "../../lib/topology/key-path.ts";
import { rules } from "./rules.ts";
import { defaultCluster } from "./schema.ts";
import type { AppSection, ClusterSection } from "./schema.ts";

export type Access =
  | { readonly kind: "context"; readonly context: string }
  | ({ readonly kind: "exec" } & NonNullable<ClusterSection["access"]["exec"]>)
  | { readonly kind: "token"; readonly variable: string };

export interface Cluster {
  readonly name: string;
  readonly provider: ClusterSection["provider"] | "rke2";
  readonly apiServer: string | undefined;
  /** These three are undefined where the topology does not say. */
  readonly nodes: number | undefined;
  readonly loadBalancer: ClusterSection["loadBalancer"];
  readonly gatewayApiCrds: boolean | undefined;
  readonly access: Access;
}

export interface AppModel {
  readonly name: string;
  readonly environment: string | undefined;
  /** Those under `clusters`, and those under `rke2`. */
  readonly clusters: ReadonlyMap<string, Cluster>;
  readonly nomad: AppSection["nomad"];
  readonly ci: AppSection["ci"];
}

declare module "../../lib/generator.ts" {
  interface Models {
    readonly app: AppModel;
  }
}

function accessOf(name: string, { context, exec, tokenVariable }: ClusterSection["access"]): Access {
  if (exec !== undefined) return { kind: "exec", ...exec };
  return tokenVariable === undefined
    ? { kind: "context", context: context ?? name }
    : { kind: "token", variable: tokenVariable };
}

function clusterOf(name: string, section: ClusterSection, isRke2: boolean): Cluster {
  const { apiServer, nodes, loadBalancer, gatewayApiCrds } = section;
  return {
    name,
    provider: isRke2 ? "rke2" : section.provider,
    apiServer,
    nodes,
    loadBalancer,
    gatewayApiCrds,
    access: accessOf(name, section.access),
  };
}

export function appModel(section: AppSection, { report }: Context): AppModel {
  // Only the names: a cluster under `rke2` needs no entry under `clusters`.
  const rke2 = valueAt(section, ["rke2"]);
  const rke2Names = isMapping(rke2) ? Object.keys(rke2) : [];
  const sections = new Map(Object.entries(section.clusters ?? {}));
  for (const [name, { access, provider }] of sections) {
    if (Object.values(access).filter((way) => way !== undefined).length > 1) {
      report(rules.clusterAccess, ["clusters", name, "access"], "It gives more than one way to reach the cluster.");
    }
    if (provider !== "generic" && rke2Names.includes(name)) {
      report(
        rules.clusterProvider,
        ["clusters", name, "provider"],
        `The cluster is also under rke2, so it cannot be ${provider}.`,
      );
    }
  }
  for (const name of rke2Names) if (!sections.has(name)) sections.set(name, defaultCluster);
  const clusters = new Map(
    [...sections].map(([name, cluster]) => [name, clusterOf(name, cluster, rke2Names.includes(name))]),
  );
  return { name: section.name, environment: section.environment, clusters, nomad: section.nomad, ci: section.ci };
}

/** `name` with the environment added, for anything that two environments could fight over. */
export function qualified(app: AppModel, name: string): string {
  return app.environment === undefined ? name : `${name}-${app.environment}`;
}

/** The cluster of that name. A topology that lists none may name any, and it is then a kubeconfig context. */
export function resolveCluster(name: string, path: KeyPath, { models, report }: Context): Cluster {
  const { clusters } = models.app;
  const cluster = clusters.get(name);
  if (cluster === undefined && clusters.size > 0) {
    report(rules.unknownCluster, path, `There is no cluster "${name}".`, {
      fix: `${suggestion(name, [...clusters.keys()])} Or add it under clusters.`,
    });
  }
  return cluster ?? clusterOf(name, defaultCluster, false);
}
