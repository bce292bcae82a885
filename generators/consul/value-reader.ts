import type { FindingDetail } from "../../lib/rules/finding.ts";
import type { Rule } from "../../lib/rules/rule.ts";
import { valueAt } from "../../lib/topology/key-path.ts";
import type { Mapping } from "../../lib/topology/key-path.ts";
import { isPlaceholder } from "./fault.ts";
import type { Fault, Reading } from "./fault.ts";

/** The chart's defaults for the keys that are judged, where they are not false or empty. */
const defaults = new Map<string, unknown>([
  ["global.enabled", true],
  ["global.datacenter", "dc1"],
  ["global.installK8sNetworkingCRDs", true],
  ["server.replicas", 1],
  ["connectInject.enabled", true],
  ["connectInject.transparentProxy.defaultEnabled", true],
  ["connectInject.apiGateway.manageExternalCRDs", true],
  ["meshGateway.wanAddress.source", "Service"],
  ["meshGateway.service.type", "LoadBalancer"],
  ["syncCatalog.toConsul", true],
  ["syncCatalog.toK8S", true],
]);

/** Reads Helm values by dotted path as the chart's templates do, and collects what is wrong with them. */
export class ValueReader {
  readonly faults: Fault[] = [];

  constructor(
    readonly values: Mapping,
    readonly reading: Reading,
  ) {}

  get(path: string): unknown {
    return valueAt(this.values, path.split(".")) ?? defaults.get(path);
  }

  text(path: string): string {
    const value = this.get(path);
    return value === undefined || typeof value === "object" ? "" : String(value);
  }

  isOn(path: string): boolean {
    const value = this.get(path);
    return Array.isArray(value) ? value.length > 0 : Boolean(value);
  }

  /** For a switch that follows another unless it is set. */
  isOnOr(path: string, followed: string): boolean {
    return (this.get(path) ?? "-") === "-" ? this.isOn(followed) : this.isOn(path);
  }

  /** `paths` starts with the key to point at, followed by the others that the verdict rests on. */
  flag(rule: Rule, paths: readonly string[], message: string, detail: FindingDetail = {}): void {
    if (paths.some((path) => isPlaceholder(this.get(path), this.reading))) return;
    const [path = [], ...others] = paths.map((each) => each.split("."));
    this.faults.push({ rule, path, others, message, ...detail });
  }
}
