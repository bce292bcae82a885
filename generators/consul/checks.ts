import type { Context, Report } from "../../lib/generator.ts";
import { suggestion } from "../../lib/rules/nearest.ts";
import { topologyRules } from "../../lib/rules/topology-rules.ts";
import type { KeyPath } from "../../lib/topology/key-path.ts";
import { hostAndPort } from "../../lib/topology/networks.ts";
import { checkCluster } from "./cluster-checks.ts";
import type { ConsulModel, Datacenter } from "./model.ts";
import { rules } from "./rules.ts";
import type { ConsulSection } from "./schema.ts";
import { checkServices } from "./service-checks.ts";
import { checkSecrets, checkValues } from "./value-checks.ts";

function checkReference({ datacenters }: ConsulSection, name: string, path: KeyPath, report: Report): void {
  if (Object.hasOwn(datacenters, name)) return;
  report(rules.layout, path, `There is no datacenter "${name}".`, { fix: suggestion(name, Object.keys(datacenters)) });
}

function checkMode({ section, datacenters }: ConsulModel, report: Report): void {
  const { mode, primary, peerings, federationSecret } = section;
  const onlyUnder = (needed: string, key: string, isSet: boolean): void => {
    if (isSet && mode !== needed)
      report(rules.noEffect, ["consul", key], `It has no meaning in mode ${mode}.`, {
        fix: `Remove it, or set \`mode: ${needed}\`.`,
      });
  };
  onlyUnder("federation", "primary", primary !== undefined);
  onlyUnder("federation", "federationSecret", federationSecret === "pre-shared");
  onlyUnder("peering", "peerings", peerings !== undefined);
  if (mode === "single" && datacenters.length > 1) {
    report(rules.layout, ["consul", "mode"], `Mode single takes one datacenter, and there are ${datacenters.length}.`, {
      fix: "Set `mode` to federation or peering.",
    });
  }
  if (mode !== "federation") return;
  if (primary !== undefined) checkReference(section, primary, ["consul", "primary"], report);
  else if (datacenters.length > 1) {
    report(topologyRules.missing, ["consul", "primary"], "A federation needs a primary.", {
      fix: suggestion("", Object.keys(section.datacenters)),
    });
  }
  const [first] = datacenters;
  if (federationSecret === "pre-shared" && first?.role === "primary" && first.gateway?.host === undefined) {
    const message = "With a pre-shared secret, nothing else tells the secondaries where the primary is.";
    report(topologyRules.missing, ["consul", "datacenters", first.name, "gatewayHost"], message);
  }
}

function checkPeerings(section: ConsulSection, report: Report): void {
  const seen = new Set<string>();
  section.peerings?.forEach(({ acceptor, dialer }, index) => {
    const path = ["consul", "peerings", index];
    checkReference(section, acceptor, [...path, "acceptor"], report);
    checkReference(section, dialer, [...path, "dialer"], report);
    const pair = [acceptor, dialer].toSorted().join(" and ");
    if (acceptor === dialer)
      report(rules.layout, path, `${acceptor} cannot peer with itself.`, { fix: "Remove the pair." });
    else if (seen.has(pair))
      report(rules.layout, path, `${pair} are peered already.`, {
        fix: "Remove the pair. One peering carries calls both ways.",
      });
    seen.add(pair);
  });
}

/** Reports each datacenter whose cluster or gateway address an earlier one has. */
function checkSharing(datacenters: readonly Datacenter[], report: Report): void {
  const holders = new Map<string, string>();
  for (const { name, cluster, gateway } of datacenters) {
    const hold = (thing: string, key: string, fix: string): void => {
      const holder = holders.get(thing);
      if (holder === undefined) holders.set(thing, name);
      else report(rules.layout, ["consul", "datacenters", name, key], `${holder} has ${thing} already.`, { fix });
    };
    hold(`the cluster ${cluster.name}`, "cluster", "Give each datacenter a cluster of its own.");
    if (gateway?.host !== undefined)
      hold(`the gateway address ${hostAndPort(gateway.host, gateway.port)}`, "gatewayHost", "Give each its own.");
  }
}

function checkNames({ section, datacenters }: ConsulModel, report: Report): void {
  const { datadog, name, namespace, domain } = section;
  if (datadog === "checks" && namespace !== name) {
    report(
      rules.datadog,
      ["consul", "namespace"],
      "The chart's Datadog check finds its token only if the namespace equals `name`.",
      {
        fix: "Give consul.name and consul.namespace the same value, or use `datadog: dogstatsd`.",
      },
    );
  }
  if (["default", "kube-system", "kube-public", "kube-node-lease"].includes(namespace)) {
    report(topologyRules.invalid, ["consul", "namespace"], "Kubernetes owns this namespace.", {
      fix: "Give Consul one of its own, which can be removed with its secrets and volumes.",
    });
  }
  if (datacenters.some(({ rke2 }) => domain === (rke2?.clusterDomain ?? "cluster.local")))
    report(topologyRules.invalid, ["consul", "domain"], "It is the cluster's own domain.", { fix: "Choose another." });
}

export function checkConsul(model: ConsulModel, { report }: Context): void {
  const { section, datacenters } = model;
  checkMode(model, report);
  checkPeerings(section, report);
  checkSharing(datacenters, report);
  checkNames(model, report);
  checkServices(model, report);
  checkSecrets(section.values, ["consul", "values"], report);
  const lacksPrimary = section.mode === "federation" && datacenters[0]?.role !== "primary";
  for (const datacenter of datacenters) {
    checkSecrets(datacenter.section.values, ["consul", "datacenters", datacenter.name, "values"], report);
    checkCluster(datacenter, report);
    if (!lacksPrimary) checkValues(section, datacenter, report);
  }
}
