import type { Report } from "../../lib/generator.ts";
import { withoutComments } from "../../lib/render/commented.ts";
import { topologyRules } from "../../lib/rules/topology-rules.ts";
import { valueAt } from "../../lib/topology/key-path.ts";
import type { KeyPath, Mapping } from "../../lib/topology/key-path.ts";
import type { Fault } from "./fault.ts";
import { keyFaults } from "./key-faults.ts";
import { setting } from "./model.ts";
import type { Datacenter } from "./model.ts";
import { rules } from "./rules.ts";
import type { ConsulSection } from "./schema.ts";
import { secretPaths } from "./secret-values.ts";
import { authHost, valueFaults } from "./value-faults.ts";

/** Helm values that other files rely on, with the topology key that sets each, if one does. */
const managed = new Map([
  ["fullnameOverride", "consul.name"],
  ["global.name", "consul.name"],
  ["global.datacenter", "the datacenter's name"],
  ["global.domain", "consul.domain"],
  ["global.tls.enabled", undefined],
  ["global.acls.manageSystemACLs", undefined],
  ["global.federation.enabled", "consul.mode"],
  ["global.federation.createFederationSecret", "consul.federationSecret"],
  ["global.peering.enabled", "consul.mode"],
  ["server.enabled", undefined],
  ["connectInject.enabled", undefined],
  ["dns.enabled", "consul.dns"],
  ["dns.clusterIP", "the datacenter's dnsClusterIp"],
  ["meshGateway.wanAddress.static", "the datacenter's gatewayHost"],
  ["meshGateway.wanAddress.port", "the datacenter's gatewayPort"],
  ["meshGateway.service.port", "the datacenter's gatewayPort"],
  ["meshGateway.service.nodePort", "the datacenter's gatewayPort"],
]);

const chartDefaults = new Map<string, unknown>([
  ["global.domain", "consul"],
  ["server.enabled", true],
]);

function managedFaults(datacenter: Datacenter): Fault[] {
  const generated = { plainValues: withoutComments(datacenter.generated) as Mapping };
  return [...managed].flatMap(([path, source]) => {
    const [ours, theirs] = [setting(generated, path), setting(datacenter, path)];
    if (theirs === ours || (ours === undefined && theirs === (chartDefaults.get(path) ?? false))) return [];
    // Without a gateway of ours, its address is the user's to set.
    if (path.startsWith("meshGateway.") && datacenter.gateway === undefined) return [];
    const fix = source === undefined ? undefined : `Remove it from \`values\`, and set ${source}.`;
    return [{ rule: rules.managedValue, path: path.split("."), message: `Other files depend on ${path}.`, fix }];
  });
}

function gossipFaults(datacenter: Datacenter): Fault[] {
  const isEncrypted = ["autoGenerate", "secretName"].some((key) =>
    setting(datacenter, `global.gossipEncryption.${key}`),
  );
  if (isEncrypted || datacenter.role === "standalone") return [];
  const message = "A federation encrypts gossip everywhere or nowhere.";
  return [{ rule: rules.managedValue, path: ["global", "gossipEncryption"], message }];
}

/** What is wrong with a datacenter's finished values, as `lint` would also find it. */
export function faultsOf({ chartVersion: version }: ConsulSection, { plainValues }: Datacenter): Fault[] {
  return [...keyFaults(plainValues, { version }), ...valueFaults(plainValues, { version })];
}

/** The pass-through that sets one of these Helm values, with the datacenter's own first. */
function writtenAt(
  consul: ConsulSection,
  { name, section }: Datacenter,
  paths: readonly KeyPath[],
): KeyPath | undefined {
  for (const path of paths) {
    if (valueAt(section.values, path) !== undefined) return ["consul", "datacenters", name, "values", ...path];
    if (valueAt(consul.values, path) !== undefined) return ["consul", "values", ...path];
  }
  return undefined;
}

export function checkSecrets(values: Mapping, path: KeyPath, report: Report): void {
  for (const secret of secretPaths(values)) {
    report(topologyRules.secretValue, [...path, ...secret], "It holds a secret's value.", {
      fix: "Put the value in a Kubernetes Secret, name that with secretName and secretKey or in server.extraVolumes, and rotate it if it was ever committed.",
    });
  }
}

export function checkValues(consul: ConsulSection, datacenter: Datacenter, report: Report): void {
  const { name, cluster } = datacenter;
  for (const fault of [...faultsOf(consul, datacenter), ...managedFaults(datacenter), ...gossipFaults(datacenter)]) {
    const { rule, path, others = [], message, fix, severity } = fault;
    const written = writtenAt(consul, datacenter, [path, ...others]);
    if (written === undefined && path.join(".") === authHost) {
      report(rule, ["clusters", cluster.name, "apiServer"], `The secondary ${name} needs its cluster's apiServer.`, {
        fix: `Set clusters.${cluster.name}.apiServer to an address that the primary's servers can reach.`,
      });
    } else {
      const ownKey = path.join(".") === "server.replicas" ? ["servers"] : [];
      report(rule, written ?? ["consul", "datacenters", name, ...ownKey], message, { fix, severity });
    }
  }
}
