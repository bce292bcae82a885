import { nearest } from "../../lib/rules/nearest.ts";
import { isMapping } from "../../lib/topology/key-path.ts";
import type { Mapping } from "../../lib/topology/key-path.ts";
import { chartKeys } from "./chart-keys.ts";
import type { ChartKey } from "./chart-keys.ts";
import { isPlaceholder } from "./fault.ts";
import type { Fault, Reading } from "./fault.ts";
import { rules } from "./rules.ts";

const dataplane = "Remove it. Envoy and its helpers now ship in `global.imageConsulDataplane`.";

/** Today's form of keys that older charts read. */
const retired = new Map([
  ["apiGateway", "Use `connectInject.apiGateway`."],
  ["controller", "Remove it. The injector now runs the controllers."],
  [
    "connectInject.centralConfig",
    "Remove it. Central config is always on; set a protocol in ServiceDefaults or ProxyDefaults.",
  ],
  ["connectInject.certs", "Remove it. The chart manages the webhook's certificate."],
  ["connectInject.healthChecks", "Remove it. Health checks are always synced."],
  ["connectInject.imageEnvoy", dataplane],
  ["global.bootstrapACLs", "Use `global.acls.manageSystemACLs`."],
  ["global.consulSidecarContainer", dataplane],
  ["global.imageEnvoy", dataplane],
  ["global.imageK8s", "Remove it, or write `global.imageK8S`."],
  ["global.lifecycleSidecarContainer", dataplane],
  ["meshGateway.enableHealthChecks", "Remove it. Health checks are always on."],
  ["meshGateway.globalMode", "Set `spec.meshGateway.mode` in the ProxyDefaults named global."],
  ["meshGateway.imageEnvoy", dataplane],
  ["meshGateway.initCopyConsulContainer", dataplane],
  ["meshGateway.service.enabled", "Remove it. The Service is always made."],
  ["client.snapshotAgent", "Use `server.snapshotAgent`."],
  ["server.disableFsGroupSecurityContext", "Use `global.openshift.enabled`."],
  ["server.enterpriseLicense", "Use `global.enterpriseLicense`."],
]);

/** The chart passes these through `toYaml`. */
const takesAnyType = /\.managedGatewayClass\.(nodeSelector|tolerations|copyAnnotations\.service\.annotations)$/;

const typeNames = { map: "a map", list: "a list", string: "text", int: "a whole number", bool: "true or false" };

const isEmpty = (value: unknown): boolean => !value || (typeof value === "object" && Object.keys(value).length === 0);

function hasType(value: unknown, { type, flags }: ChartKey): boolean {
  if (type === "map") return isMapping(value);
  if (type === "list") return Array.isArray(value);
  if (type === "bool")
    return typeof value === "boolean" || value === "true" || (value === "-" && flags.includes("or-dash"));
  if (type === "int") return typeof value !== "object" && /^-?\d+(\.\d+|%)?$/.test(String(value));
  return flags.includes("templated") ? typeof value === "string" : typeof value !== "object";
}

function typeFault(value: unknown, key: ChartKey, path: readonly string[], reading: Reading): Fault | undefined {
  const name = path.join(".");
  if (key.type === "none" || hasType(value, key) || isPlaceholder(value, reading) || takesAnyType.test(name))
    return undefined;
  const fault = { rule: rules.valueType, path };
  const holdsDefaults =
    key.children.size > 0 && !key.flags.includes("free-form") && !key.flags.includes("default-null");
  // Templates test most values before they use them, so an empty one of any type is as good as none.
  if (isEmpty(value) && !holdsDefaults) return undefined;
  if (value === null) {
    const message = `${name} is null, which removes the defaults that the chart's templates read below it.`;
    return { ...fault, message, fix: "Remove the key, or write {}." };
  }
  if (typeof value === "string" && key.flags.includes("string-also-read"))
    return { ...fault, severity: "warning", message: `${name} as text is deprecated.`, fix: "Write it as a map." };
  if (key.type === "bool" && typeof value === "string")
    return {
      ...fault,
      message: `${name} is text, and any text counts as true.`,
      fix: "Write true or false, without quotes.",
    };
  const fix =
    key.type === "string" && typeof value === "object" ? "Put | after the key, to make what follows text." : undefined;
  return { ...fault, message: `${name} must be ${typeNames[key.type]}.`, fix };
}

function pathsNamed(name: string, key: ChartKey, path: readonly string[] = []): string[] {
  return [...key.children].flatMap(([child, below]) => [
    ...(child === name && below.type !== "none" ? [[...path, child].join(".")] : []),
    ...pathsNamed(name, below, [...path, child]),
  ]);
}

function unknownFault(path: readonly string[], parent: ChartKey, { version }: Reading): Fault {
  const [name, last] = [path.join("."), path.at(-1) ?? ""];
  const ignored = `Chart ${version} ignores ${name}.`;
  const today = retired.get(name);
  if (today !== undefined) return { rule: rules.retiredKey, path, message: ignored, fix: today };
  const fault = { rule: rules.unknownKey, path, message: ignored };
  const versions = parent.children.get(last)?.versions;
  if (versions !== undefined) return { ...fault, fix: `Remove it, or use chart ${versions.join(" or ")}.` };
  if (last.includes(".")) return { ...fault, fix: "Nest the keys. Only --set reads dots." };
  const siblings = [...parent.children].filter(([, key]) => key.type !== "none" && key.versions.includes(version));
  const elsewhere = pathsNamed(last, chartKeys()).filter(
    (other) => path.length === 1 || ["global", path[0]].includes(other.split(".")[0]),
  );
  const match = nearest(last, new Map(siblings).keys()) ?? (elsewhere.length === 1 ? elsewhere[0] : undefined);
  return { ...fault, fix: match === undefined ? undefined : `Did you mean "${match}"?` };
}

function faultsBelow(values: Mapping, parent: ChartKey, above: readonly string[], reading: Reading): Fault[] {
  return Object.entries(values).flatMap(([name, value]): Fault[] => {
    const path = [...above, name];
    const key = parent.children.get(name);
    if (key === undefined || !key.versions.includes(reading.version))
      return parent.flags.includes("free-form") ? [] : [unknownFault(path, parent, reading)];
    if (key.type === "none") {
      const message = `Chart ${reading.version} no longer takes ${path.join(".")}.`;
      const severity = isEmpty(value) ? "warning" : undefined;
      return [{ rule: rules.retiredKey, path, message, severity, fix: retired.get(path.join(".")) }];
    }
    if (parent.flags.includes("free-form")) return [];
    if (key.type === "map" && isMapping(value)) return faultsBelow(value, key, path, reading);
    const fault = typeFault(value, key, path, reading);
    return fault === undefined ? [] : [fault];
  });
}

/** Keys that the chart does not read, and values of a type that it cannot use. */
export function keyFaults(values: Mapping, reading: Reading): Fault[] {
  return faultsBelow(values, chartKeys(), [], reading);
}
