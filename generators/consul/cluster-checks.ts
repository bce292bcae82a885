import type { Report } from "../../lib/generator.ts";
import { topologyRules } from "../../lib/rules/topology-rules.ts";
import type { KeyPath } from "../../lib/topology/key-path.ts";
import { addressIn, networkContains } from "../../lib/topology/networks.ts";
import { setting } from "./model.ts";
import type { Datacenter } from "./model.ts";
import { rules } from "./rules.ts";

const at = ({ name }: Datacenter, ...keys: string[]): KeyPath => ["consul", "datacenters", name, ...keys];

const units: Record<string, number> = { m: 1e-3, M: 1e6, G: 1e9, T: 1e12, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40 };
const amountOf = (quantity: string): number =>
  Number.parseFloat(quantity) * (units[quantity.replace(/^[\d.]+/, "")] ?? 1);

function checkServers(datacenter: Datacenter, report: Report): void {
  const { nodes, cluster, rke2, section } = datacenter;
  const servers = Number(setting(datacenter, "server.replicas"));
  const isPlacedByHand = ["affinity", "tolerations"].some((key) => setting(datacenter, `server.${key}`) !== undefined);
  if (nodes !== undefined && servers > nodes && !isPlacedByHand) {
    const message = `Its servers need ${servers} of ${cluster.name}'s nodes, and ${nodes} can run workloads.`;
    report(rules.tooFewNodes, at(datacenter, "servers"), message);
  }
  if (rke2 !== undefined && !setting(datacenter, "server.storageClass"))
    report(rules.storageClass, at(datacenter, "storageClass"), `${cluster.name} is RKE2, which ships no StorageClass.`);
  for (const resource of ["cpu", "memory"] as const) {
    const [request, limit] = [section.resources.requests[resource], section.resources.limits[resource]];
    if (amountOf(request) <= amountOf(limit)) continue;
    report(
      topologyRules.invalid,
      at(datacenter, "resources", "requests", resource),
      `It is above the limit of ${limit}.`,
      {
        fix: `Raise resources.limits.${resource} too.`,
      },
    );
  }
}

/** The ports that RKE2 itself holds on its nodes, besides the ingress's. */
const rke2Ports = [2379, 2380, 2381, 6443, 9345, 10_250];

function checkGateway(datacenter: Datacenter, port: number, report: Report): void {
  const { cluster, rke2 } = datacenter;
  const type = setting(datacenter, "meshGateway.service.type");
  if (type === "NodePort" && (port < 30_000 || port > 32_767))
    report(rules.gatewayPort, at(datacenter, "gatewayPort"), "A node port is between 30000 and 32767.");
  if (type !== "LoadBalancer") return;
  const hasLoadBalancer = rke2?.serviceLb || (cluster.loadBalancer ?? (rke2 ? "none" : "external")) === "external";
  if (!hasLoadBalancer)
    report(rules.loadBalancer, at(datacenter), `Its mesh gateways need a LoadBalancer, and ${cluster.name} has none.`);
  if (rke2?.serviceLb && [...rke2Ports, ...(rke2.ingress === "none" ? [] : [80, 443])].includes(port)) {
    const holder = rke2Ports.includes(port) ? "RKE2" : "the ingress";
    report(
      rules.gatewayPort,
      at(datacenter, "gatewayPort"),
      `ServiceLB needs port ${port} on the nodes, and ${holder} holds it.`,
    );
  }
}

function checkDnsAddress(datacenter: Datacenter, report: Report): void {
  const { dnsClusterIp: address, rke2 } = datacenter;
  const [range] = rke2?.serviceCidrs ?? [];
  if (address === undefined || range === undefined) return;
  const path = at(datacenter, "dnsClusterIp");
  if (!networkContains(range, address))
    report(rules.dnsAddress, path, `${address} is outside the Services' range, ${range}.`);
  else if ([0, 1, 10].some((offset) => addressIn(range, offset) === address))
    report(rules.dnsAddress, path, `${address} belongs to the network itself, the API server or CoreDNS.`);
}

/** What would leave the install waiting on its cluster. */
export function checkCluster(datacenter: Datacenter, report: Report): void {
  checkServers(datacenter, report);
  if (datacenter.gateway !== undefined) checkGateway(datacenter, datacenter.gateway.port, report);
  checkDnsAddress(datacenter, report);
}
