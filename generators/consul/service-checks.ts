import type { Report } from "../../lib/generator.ts";
import { suggestion } from "../../lib/rules/nearest.ts";
import { topologyRules } from "../../lib/rules/topology-rules.ts";
import type { ConsulModel } from "./model.ts";
import { rules } from "./rules.ts";
import type { ConsulSection, ServiceSection } from "./schema.ts";
import type { Workload } from "./services.ts";

const reservedName = /^(default|consul|mesh-gateway)$|-sidecar-proxy$/;
const uninjected = ["kube-system", "kube-public", "local-path-storage", "openebs", "gmp-system", "gke-managed-cim"];
/** The sidecar's DNS proxy, outbound, admin, inbound, metrics and lifecycle listeners. */
const sidecarPorts = [8600, 15_001, 19_000, 20_000, 20_100, 20_200, 20_600];

function checkService(consul: ConsulSection, name: string, service: ServiceSection, report: Report): void {
  const path = ["consul", "services", name];
  const { namespace = name, port, upstreams } = service;
  if (reservedName.test(name)) report(rules.serviceIdentity, path, `A meshed service cannot be named ${name}.`);
  else if ([...uninjected, consul.namespace].includes(namespace))
    report(rules.serviceIdentity, [...path, "namespace"], `The namespace ${namespace} is not for meshed workloads.`);
  if (service.image === undefined && service.args.length > 0)
    report(topologyRules.invalid, [...path, "args"], "Without an image there is no container to take them.", {
      fix: "Set `image`, or remove `args`.",
    });
  service.datacenters?.forEach((datacenter, index) => {
    if (Object.hasOwn(consul.datacenters, datacenter)) return;
    report(rules.layout, [...path, "datacenters", index], `There is no datacenter "${datacenter}".`, {
      fix: suggestion(datacenter, Object.keys(consul.datacenters)),
    });
  });

  const taken = new Map(sidecarPorts.map((each) => [each, "the sidecar"]));
  const take = (wanted: number, user: string, keys: readonly (string | number)[]): void => {
    if (taken.has(wanted))
      report(rules.upstream, [...path, ...keys], `Port ${wanted} is taken by ${taken.get(wanted)}.`, {
        fix: "Choose another port.",
      });
    else taken.set(wanted, user);
  };
  if (port !== undefined) take(port, "the service itself", ["port"]);
  upstreams.forEach(({ localPort }, index) => take(localPort, "another upstream", ["upstreams", index, "localPort"]));
}

interface Mesh {
  readonly consul: ConsulSection;
  /** Each holds two names with a space between. */
  readonly running: ReadonlySet<string>;
  readonly peered: ReadonlySet<string>;
}

function checkCalls({ consul, running, peered }: Mesh, workload: Workload, report: Report): void {
  workload.calls.forEach(({ service, datacenter }, index) => {
    const refuse = (key: string, message: string, fix: string): void =>
      report(rules.upstream, ["consul", "services", workload.name, "upstreams", index, key], message, { fix });
    const target = Object.hasOwn(consul.services, service) ? consul.services[service] : undefined;
    if (target === undefined) {
      refuse("service", `There is no service "${service}".`, suggestion(service, Object.keys(consul.services)));
    } else if (!Object.hasOwn(consul.datacenters, datacenter)) {
      refuse(
        "datacenter",
        `There is no datacenter "${datacenter}".`,
        suggestion(datacenter, Object.keys(consul.datacenters)),
      );
    } else if (target.port === undefined) {
      refuse("service", `${service} listens on no port.`, `Set consul.services.${service}.port.`);
    } else if (!running.has(`${service} ${datacenter}`)) {
      const places = target.datacenters?.join(", ");
      refuse(
        "datacenter",
        `${service} does not run in ${datacenter}.`,
        `Set \`datacenter\` to where it does: ${places}.`,
      );
    } else if (
      consul.mode === "peering" &&
      datacenter !== workload.datacenter &&
      !peered.has(`${workload.datacenter} ${datacenter}`)
    ) {
      refuse(
        "datacenter",
        `${workload.datacenter} and ${datacenter} are not peered.`,
        "Add the pair to consul.peerings.",
      );
    }
  });
}

export function checkServices({ section: consul, datacenters, rollout }: ConsulModel, report: Report): void {
  for (const [name, service] of Object.entries(consul.services)) checkService(consul, name, service, report);
  const workloads = datacenters.flatMap((datacenter) => datacenter.workloads);
  const mesh = {
    consul,
    running: new Set(workloads.map(({ name, datacenter }) => `${name} ${datacenter}`)),
    peered: new Set(
      rollout.peerings.flatMap(({ acceptor, dialer }) => [`${acceptor} ${dialer}`, `${dialer} ${acceptor}`]),
    ),
  };
  for (const workload of workloads) checkCalls(mesh, workload, report);
}
