import { groupBy } from "../../lib/models/group-by.ts";
import { fixed } from "../../lib/render/commented.ts";
import type { Mapping } from "../../lib/topology/key-path.ts";
import type { Peering } from "./model.ts";
import { rules } from "./rules.ts";
import type { ConsulSection } from "./schema.ts";
import type { Workload } from "./services.ts";
import type { Site } from "./sites.ts";

/** A custom resource of consul.hashicorp.com/v1alpha1. */
export interface Entry {
  readonly kind: string;
  readonly name: string;
  readonly spec: Mapping;
}

/** A call that the datacenter `owner` has to allow. `peer` is set where the caller is in a peered one. */
export interface Grant {
  readonly owner: string;
  readonly destination: string;
  readonly source: string;
  readonly peer: string | undefined;
}

/** Names decide who accepts, so that reordering or adding datacenters leaves the existing peerings alone. */
export function peeringsOf({ mode, peerings, datacenters }: ConsulSection): Peering[] {
  if (mode !== "peering") return [];
  const names = Object.keys(datacenters).toSorted();
  const pairs =
    peerings ?? names.flatMap((acceptor, index) => names.slice(index + 1).map((dialer) => ({ acceptor, dialer })));
  return pairs.map(({ acceptor, dialer }) => ({ acceptor, dialer, secret: `peering-${acceptor}-to-${dialer}` }));
}

export function grantsOf(workloads: readonly Workload[], primary: string | undefined): Grant[] {
  const grants = workloads.flatMap(({ name, datacenter, calls }) =>
    calls.map((call) => ({
      owner: primary ?? call.datacenter,
      destination: call.service,
      source: name,
      peer: primary === undefined && call.datacenter !== datacenter ? datacenter : undefined,
    })),
  );
  return [...new Map(grants.map((grant) => [Object.values(grant).join(" "), grant])).values()];
}

function intentions(grants: readonly Grant[]): Entry[] {
  return [...groupBy(grants, (grant) => grant.destination)].map(([name, allowed]) => ({
    kind: "ServiceIntentions",
    name,
    spec: {
      destination: { name },
      sources: allowed.map(({ source, peer }) => ({ name: source, peer, action: "allow" })),
    },
  }));
}

function exportedServices(grants: readonly Grant[]): Entry[] {
  const fromPeers = grants.filter((grant) => grant.peer !== undefined);
  const services = [...groupBy(fromPeers, (grant) => grant.destination)].map(([name, allowed]) => ({
    name,
    consumers: [...new Set(allowed.map((grant) => grant.peer))].map((peer) => ({ peer })),
  }));
  return services.length === 0 ? [] : [{ kind: "ExportedServices", name: "default", spec: { services } }];
}

/** The entries that this datacenter owns, given the calls that it has to allow. */
export function configEntries({ mode, gatewayMode }: ConsulSection, site: Site, grants: readonly Grant[]): Entry[] {
  if (site.role === "secondary") return [];
  const proxyDefaults = { kind: "ProxyDefaults", name: "global", spec: { meshGateway: { mode: gatewayMode } } };
  const peering = { peerThroughMeshGateways: fixed(rules.peeringGateways, true) };
  return [
    ...(mode === "peering" ? [{ kind: "Mesh", name: "mesh", spec: { peering } }] : []),
    ...(mode === "single" ? [] : [proxyDefaults]),
    ...intentions(grants),
    ...exportedServices(grants),
  ];
}

/** Each side's resource is named after the other side. */
export function peeringEntry(kind: "PeeringAcceptor" | "PeeringDialer", { acceptor, dialer, secret }: Peering): Entry {
  return {
    kind,
    name: kind === "PeeringAcceptor" ? dialer : acceptor,
    spec: { peer: { secret: { name: secret, key: "data", backend: "kubernetes" } } },
  };
}
