import type { ConsulSection, ServiceSection } from "./schema.ts";

/** One upstream of one workload, with the datacenter that it goes to. */
export interface Call {
  readonly service: string;
  readonly datacenter: string;
  readonly localPort: number;
}

/** A service as it runs in one datacenter. */
export interface Workload {
  readonly name: string;
  readonly namespace: string;
  readonly datacenter: string;
  readonly section: ServiceSection;
  readonly calls: readonly Call[];
}

export function workloadsOf({ services, datacenters }: ConsulSection): Workload[] {
  const everywhere = Object.keys(datacenters);
  return Object.entries(services).flatMap(([name, section]) =>
    [...new Set(section.datacenters ?? everywhere)].map((datacenter) => ({
      name,
      namespace: section.namespace ?? name,
      datacenter,
      section,
      calls: section.upstreams.map((upstream) => ({ ...upstream, datacenter: upstream.datacenter ?? datacenter })),
    })),
  );
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group === undefined) groups.set(keyOf(item), [item]);
    else group.push(item);
  }
  return groups;
}
