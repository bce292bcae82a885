import type { Report } from "../../lib/generator.ts";
import { setting } from "./model.ts";
import type { ConsulModel, Datacenter } from "./model.ts";
import { rules } from "./rules.ts";
import { chartVersions } from "./schema.ts";

const fromTo = (before: unknown, after: unknown): string =>
  `It changes from ${String(before ?? "the default")} to ${String(after ?? "the default")}.`;

/** Topology keys, and the Helm values behind them, that Kubernetes does not let an upgrade change. */
const immutable = [
  ["storage", "server.storage"],
  ["storageClass", "server.storageClass"],
] as const;

function datacenterChanges(before: Datacenter, after: Datacenter, report: Report): void {
  const at = (key: string): string[] => ["consul", "datacenters", after.name, key];
  if (before.cluster.name !== after.cluster.name)
    return report(
      rules.identityChanged,
      at("cluster"),
      `${fromTo(before.cluster.name, after.cluster.name)} Its data does not move.`,
    );
  for (const [key, path] of immutable) {
    const [old, now] = [setting(before, path), setting(after, path)];
    if (old !== now) report(rules.unsafeUpgrade, at(key), `${fromTo(old, now)} A StatefulSet's volumes cannot change.`);
  }
  const [had, has] = [Number(setting(before, "server.replicas")), Number(setting(after, "server.replicas"))];
  if (has < had && has <= had / 2) {
    report(rules.unsafeUpgrade, at("servers"), `${fromTo(had, has)} Those left are not a quorum.`, {
      fix: "Take a snapshot, then remove one server at a time, checking `consul operator raft list-peers` between.",
    });
  }
  const hadDns = setting(before, "dns.enabled") === true;
  if (hadDns && after.dnsClusterIp !== undefined && before.dnsClusterIp !== after.dnsClusterIp) {
    report(
      rules.unsafeUpgrade,
      at("dnsClusterIp"),
      `${fromTo(before.dnsClusterIp, after.dnsClusterIp)} A Service's address cannot change.`,
      {
        fix: "Unless the Service has that address already, delete it before the upgrade and run consul/stub-dns.sh after.",
      },
    );
  }
  for (const [key, part] of [
    ["gatewayHost", "host"],
    ["gatewayPort", "port"],
  ] as const) {
    if (before.gateway === undefined || after.gateway === undefined || before.gateway[part] === after.gateway[part])
      continue;
    report(
      rules.unsafeUpgrade,
      at(key),
      `${fromTo(before.gateway[part], after.gateway[part])} Other datacenters dial the old one.`,
      {
        fix: "Keep the old address working until every datacenter is upgraded.",
      },
    );
  }
}

function linkChanges({ rollout: before }: ConsulModel, { rollout: after }: ConsulModel, report: Report): void {
  // One datacenter can become a primary or a peer. It cannot become a secondary, nor leave a federation.
  const oldPrimary = before.federation?.primary ?? before.datacenters[0]?.name;
  if (before.mode !== after.mode && before.mode !== "single") {
    report(rules.identityChanged, ["consul", "mode"], fromTo(before.mode, after.mode));
  } else if (after.federation !== undefined && after.federation.primary !== oldPrimary) {
    const message = `${fromTo(oldPrimary, after.federation.primary)} The CA and the ACLs stay with the old primary.`;
    report(rules.identityChanged, ["consul", "primary"], message);
  }
  const oldSource = before.federation?.source ?? "primary";
  if (after.federation !== undefined && after.federation.source !== oldSource) {
    const message = `${fromTo(oldSource, after.federation.source)} The CA and the gossip key must stay the same.`;
    report(rules.identityChanged, ["consul", "federationSecret"], message);
  }
  const kept = new Set(after.peerings.map((peering) => peering.secret));
  for (const { acceptor, dialer, secret } of after.mode === "peering" ? before.peerings : []) {
    if (kept.has(secret)) continue;
    report(
      rules.unsafeUpgrade,
      ["consul", "peerings"],
      `The peering from ${dialer} to ${acceptor} is deleted, with what it imported.`,
      {
        fix: "Put the pair back, the same way round, if anything still calls across it.",
      },
    );
  }
}

export function consulChanges(before: ConsulModel, after: ConsulModel, report: Report): void {
  for (const key of ["name", "namespace", "domain"] as const) {
    const [old, now] = [before.section[key], after.section[key]];
    if (old !== now) report(rules.identityChanged, ["consul", key], fromTo(old, now));
  }
  const [old, now] = [before.section.chartVersion, after.section.chartVersion];
  if (chartVersions.indexOf(now) > chartVersions.indexOf(old))
    report(rules.unsafeUpgrade, ["consul", "chartVersion"], `${fromTo(old, now)} That is a downgrade.`);
  linkChanges(before, after, report);

  const byName = new Map(after.datacenters.map((datacenter) => [datacenter.name, datacenter]));
  const byCluster = new Map(after.datacenters.map((datacenter) => [datacenter.cluster.name, datacenter.name]));
  const oldNames = new Set(before.datacenters.map((datacenter) => datacenter.name));
  for (const earlier of before.datacenters) {
    const [same, heir] = [byName.get(earlier.name), byCluster.get(earlier.cluster.name)];
    if (same !== undefined) datacenterChanges(earlier, same, report);
    else if (heir !== undefined && !oldNames.has(heir))
      report(
        rules.identityChanged,
        ["consul", "datacenters", heir],
        `The datacenter ${earlier.name} is renamed to ${heir}.`,
      );
    else
      report(rules.identityChanged, ["consul", "datacenters"], `The datacenter ${earlier.name} is removed or renamed.`);
  }
}
