import type { Mapping } from "../../lib/topology/key-path.ts";
import { chartRefusals } from "./chart-refusals.ts";
import type { Fault, Reading } from "./fault.ts";
import { rules } from "./rules.ts";
import { ValueReader } from "./value-reader.ts";

const acls = "global.acls.manageSystemACLs";
const primaryName = "global.federation.primaryDatacenter";
export const authHost = "global.federation.k8sAuthMethodHost";

function secondaryFaults(values: ValueReader): void {
  const needed = ["global.tls.caCert.secretName"];
  // Servers with a certificate of their own, or one from Vault, need no CA key to sign it.
  if (!values.isOn("server.serverCert.secretName") && !values.isOn("global.secretsBackend.vault.enabled"))
    needed.push("global.tls.caKey.secretName");
  if (values.isOn(acls)) needed.push(primaryName, authHost, "global.acls.replicationToken.secretName");
  for (const path of needed.filter((each) => !values.isOn(each)))
    values.flag(rules.secondary, [path], `A secondary needs ${path}.`);

  if (values.isOn(acls) && values.text(authHost).startsWith("http:"))
    values.flag(rules.secondary, [authHost], `${authHost} is not an https address.`, {
      fix: "Start it with https://.",
    });
  const gateways = "global.federation.primaryGateways";
  const loadsConfig = /"load":true/.test(JSON.stringify(values.get("server.extraVolumes") ?? []));
  if (!values.isOn(gateways) && !loadsConfig && !values.text("server.extraConfig").includes("primary_gateways")) {
    values.flag(
      rules.secondary,
      [gateways, "server.extraVolumes"],
      "Nothing tells this secondary where the primary's gateways are.",
      {
        fix: `Set ${gateways}, or load serverConfigJSON from the federation secret in server.extraVolumes.`,
      },
    );
  }
  if (values.isOn("global.gossipEncryption.autoGenerate")) {
    values.flag(
      rules.secondary,
      ["global.gossipEncryption.autoGenerate"],
      "This secondary makes a gossip key of its own.",
      {
        fix: "Read gossipEncryptionKey from the federation secret.",
      },
    );
  }
  if (values.isOn("dns.proxy.enabled") && values.isOn(acls))
    values.flag(rules.dnsProxy, ["dns.proxy.enabled"], "The DNS proxy is on in a secondary.");
}

function federationFaults(values: ValueReader): void {
  const makesSecret = values.isOn("global.federation.createFederationSecret");
  const namesItself = values.text(primaryName) === values.text("global.datacenter");
  if (values.isOn(primaryName) && (makesSecret || namesItself)) {
    const paths = makesSecret ? [primaryName] : [primaryName, "global.datacenter"];
    const message = makesSecret
      ? `${primaryName} is set on the primary.`
      : "The datacenter names itself as its primary.";
    // Without managed ACLs nothing logs in.
    return values.flag(rules.primaryDatacenter, paths, message, {
      severity: values.isOn(acls) ? undefined : "warning",
    });
  }
  if (makesSecret || values.isOn("global.acls.createReplicationToken")) return;
  const signs = [primaryName, authHost, "global.federation.primaryGateways", "global.acls.replicationToken.secretName"];
  const readsSecret = values.text("global.tls.caCert.secretName").endsWith("federation");
  if (readsSecret || signs.some((path) => values.isOn(path))) secondaryFaults(values);
}

function gatewayFaults(values: ValueReader): void {
  const [source, type] = ["meshGateway.wanAddress.source", "meshGateway.service.type"];
  if (!["Service", "Static", "NodeIP", "NodeName"].includes(values.text(source))) {
    values.flag(rules.gatewayAddress, [source], `${source} is not a source.`, {
      fix: "Use Service, Static, NodeIP or NodeName.",
    });
  }
  if (values.get(type) === "ClusterIP" && values.get(source) === "Service")
    values.flag(
      rules.gatewayAddress,
      [type, source],
      "The gateway advertises a cluster IP, which other clusters cannot reach.",
    );
}

function serverFaults(values: ValueReader): void {
  const [replicas, expected] = [Number(values.get("server.replicas")), Number(values.get("server.bootstrapExpect"))];
  if (replicas > 0 && replicas % 2 === 0) {
    const message = `${replicas} servers survive no more failures than ${replicas - 1}.`;
    values.flag(rules.serverCount, ["server.replicas"], message, { severity: replicas === 2 ? undefined : "warning" });
  }
  if (expected > 0 && replicas > 0 && expected !== replicas) {
    const paths = ["server.bootstrapExpect", "server.replicas"];
    if (expected < replicas)
      values.flag(rules.chartRefuses, paths, "server.bootstrapExpect is below server.replicas.", { fix: "Remove it." });
    // Servers outside this release may make up the number.
    else if (!/retry_join/.test(values.text("server.extraConfig")))
      values.flag(
        rules.serverCount,
        paths,
        "server.bootstrapExpect is above server.replicas, so no leader is elected.",
      );
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function agentFaults(values: ValueReader, agent: string): void {
  const path = `${agent}.extraConfig`;
  const config = values.text(path);
  if (config.trim() !== "" && !config.includes("{{") && !isJson(config))
    values.flag(rules.extraConfig, [path], `${path} is not valid JSON.`);
  if (
    /"dogstatsd_addr"\s*:\s*"(127\.0\.0\.1|localhost):/.test(config) &&
    !values.isOn(`${agent}.extraContainers`) &&
    !values.isOn(`${agent}.hostNetwork`)
  ) {
    values.flag(rules.datadog, [path], "dogstatsd_addr is the Consul pod itself, not the node's Datadog agent.", {
      severity: "warning",
      fix: "Use global.metrics.datadog.dogstatsd.",
    });
  }
}

function leftoverFaults(values: ValueReader): void {
  if (values.isOn("global.enablePodSecurityPolicies"))
    values.flag(
      rules.podSecurityPolicy,
      ["global.enablePodSecurityPolicies"],
      "No supported Kubernetes has PodSecurityPolicy.",
    );
  for (const path of ["global.image", "global.imageK8S", "server.image", "client.image"]) {
    if (/^(docker\.io\/)?((library\/)?consul|hashicorp\/consul-k8s)(:|@|$)/.test(values.text(path)))
      values.flag(rules.oldImage, [path], `${path} names a repository that gets no more releases.`);
  }
  const hasClients = values.get("client.enabled") === true;
  if (hasClients)
    values.flag(rules.loginTokens, ["client.enabled"], "Client agents are on, and the mesh no longer uses them.");
  const autoEncrypt = "global.tls.enableAutoEncrypt";
  if (values.isOn(autoEncrypt) && !values.isOn("client.enabled") && !values.isOn("global.secretsBackend.vault.enabled"))
    values.flag(rules.noEffect, [autoEncrypt, "client.enabled"], `${autoEncrypt} serves client agents, which are off.`);
  if (values.isOn("syncCatalog.enabled") && !values.isOn("syncCatalog.toConsul") && !values.isOn("syncCatalog.toK8S"))
    values.flag(
      rules.noEffect,
      ["syncCatalog.enabled", "syncCatalog.toConsul", "syncCatalog.toK8S"],
      "Catalog sync is on, with both directions off.",
    );
}

function exposureFaults(values: ValueReader): void {
  const [dns, proxy] = ["dns.enabled", "connectInject.transparentProxy.defaultEnabled"];
  if ((values.get(dns) ?? "-") === "-" && !values.isOn(proxy))
    values.flag(rules.anonymousDns, [proxy, dns], "Turning transparent proxy off also turns Consul's DNS off.");
  const grantsAnonymous = values.isOnOr(dns, proxy) || values.isOn("global.federation.enabled");
  if (!values.isOn(acls) || !grantsAnonymous || !values.isOnOr("ui.enabled", "global.enabled")) return;
  const message = "The UI is exposed, and lists services to callers who have no token.";
  if (values.get("ui.service.type") === "LoadBalancer" && !/internal/i.test(values.text("ui.service.annotations")))
    values.flag(rules.publicUi, ["ui.service.type"], message);
  if (values.get("ui.ingress.enabled") === true) values.flag(rules.publicUi, ["ui.ingress.enabled"], message);
}

function crdFaults(values: ValueReader): void {
  const [external, extra] = [
    "connectInject.apiGateway.manageExternalCRDs",
    "connectInject.apiGateway.manageNonStandardCRDs",
  ];
  const { version } = values.reading;
  if (
    !version.startsWith("1.9.") &&
    !values.isOn(external) &&
    values.isOn(extra) &&
    values.isOn("global.installK8sNetworkingCRDs")
  )
    values.flag(
      rules.gatewayApiCrds,
      [extra],
      `In chart ${version}, manageNonStandardCRDs installs all the Gateway API CRDs again.`,
    );
}

/** Values that are each valid, and together fail or do harm. */
export function valueFaults(data: Mapping, reading: Reading): Fault[] {
  const values = new ValueReader(data, reading);
  chartRefusals(values);
  const datacenter = values.text("global.datacenter");
  if (!/^[a-z0-9_-]*$/.test(datacenter)) {
    const isFolded = /^[\w-]+$/.test(datacenter);
    const message = `Consul ${isFolded ? "folds the upper case in" : "refuses"} this datacenter's name.`;
    values.flag(rules.datacenterName, ["global.datacenter"], message, { severity: isFolded ? "warning" : undefined });
  }
  if (values.isOn("global.federation.enabled")) federationFaults(values);
  if (values.isOn("meshGateway.enabled")) gatewayFaults(values);
  if (values.isOnOr("server.enabled", "global.enabled")) {
    serverFaults(values);
    agentFaults(values, "server");
  }
  if (values.isOn("client.enabled")) agentFaults(values, "client");
  leftoverFaults(values);
  exposureFaults(values);
  crdFaults(values);
  return values.faults;
}
