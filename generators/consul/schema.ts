import * as z from "../../lib/lazy-zod.ts";
import { byName, host, hostname, ipAddress, name, passThrough, port, word } from "../../lib/topology/fields.ts";
import { objectName } from "../../platforms/kubernetes/fields.ts";
import { chartVersionForm, isOlderThanKnown, newestRelease, oldestLine } from "./charts/versions.ts";
import { amounts, bytes } from "./schema/amounts.ts";
import { apiGateway, configEntry, exposure, registry } from "./schema/mesh.ts";
import { datacenterName, helmPath } from "./schema/names.ts";
import { externalService, service } from "./schema/services.ts";
import { snapshots } from "./schema/snapshots.ts";

const chartVersion = word(chartVersionForm, `an exact version such as ${newestRelease}`).refine(
  (version) => !chartVersionForm.test(version) || !isOlderThanKnown(version),
  `It must be ${oldestLine}.0 or later.`,
);

export const datacenter = z.strictObject({
  cluster: name
    .optional()
    .describe("The cluster that it runs on. By default the one of the same name, or the only one."),
  chartVersion: chartVersion.optional().describe("The version of the chart in this datacenter, over that for all."),
  chartValuesFile: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe("That version's own values.yaml, if it is newer than Keelson knows."),
  servers: z
    .int()
    .min(1)
    .max(9)
    .optional()
    .describe("How many servers, each on a node of its own. By default 3, or 1 on a cluster known to be smaller."),
  storage: bytes.default("10Gi").describe("The size of each server's volume."),
  storageClass: objectName
    .optional()
    .describe("The volumes' StorageClass. By default, the cluster's. Required on RKE2, which ships none."),
  resources: z
    .strictObject({
      requests: amounts("100m", "200Mi").prefault({}).describe("What each server is sure to get."),
      limits: amounts("500m", "600Mi").prefault({}).describe("The most that each server may use."),
    })
    .prefault({})
    .describe("The servers' CPU and memory."),
  gatewayHost: host
    .optional()
    .describe("The name or address at which other datacenters reach its mesh gateways. By default, the Service's."),
  gatewayPort: port
    .optional()
    .describe(
      "The port at which they do. By default 443; 8443 beside RKE2's ServiceLB and ingress; 30443 as a NodePort.",
    ),
  gatewayService: z
    .enum(["LoadBalancer", "NodePort"])
    .default("LoadBalancer")
    .describe("The type of the mesh gateways' Service."),
  gatewayExposure: exposure
    .optional()
    .describe("On EKS, GKE or AKS, whether their load balancer is private. By default, the provider decides."),
  gatewayReplicas: z.int().min(1).max(100).default(2).describe("How many mesh gateways."),
  externalDns: z.boolean().default(true).describe("Whether the gateways' Service asks external-dns for `gatewayHost`."),
  dnsClusterIp: ipAddress
    .optional()
    .describe("Pins the address of Consul's DNS Service. On RKE2 one is chosen from the Services' range."),
  cni: z.boolean().optional().describe("Whether this datacenter uses Consul's CNI plugin, over the choice for all."),
  keepConfigChart: z
    .boolean()
    .optional()
    .describe("Keeps the config chart when Keelson has no entry for it, for the entries that you added by hand."),
  leaveToChart: z.array(helmPath).optional().describe("More Helm values that Keelson does not set in this datacenter."),
  values: passThrough.default({}).describe("Further Helm values for this datacenter, over those for all."),
});

const peering = z.strictObject({
  acceptor: datacenterName.describe("The datacenter that makes the token."),
  dialer: datacenterName.describe("The datacenter that connects with it."),
});

export const consulSchema = z
  .strictObject({
    mode: z
      .enum(["single", "federation", "peering"])
      .default("single")
      .describe("One datacenter; several that share a CA, ACLs and config entries; or several that share nothing."),
    primary: datacenterName
      .optional()
      .describe("Under federation, the datacenter that owns the CA, ACLs and config entries."),
    federationSecret: z
      .enum(["primary", "pre-shared"])
      .default("primary")
      .describe(
        "Whether the primary makes the CA, gossip key and replication token, or you supply them to every cluster.",
      ),
    peerings: z.array(peering).optional().describe("Under peering, the pairs to connect. By default, every pair."),
    gatewayMode: z
      .enum(["local", "remote"])
      .default("local")
      .describe("Whether a call to another datacenter leaves through its own gateway, or dials the far one."),
    chartVersion: chartVersion
      .default("2.0.3")
      .describe(`The version of HashiCorp's chart: any release from ${oldestLine}.0 on.`),
    chartValuesFile: z
      .string()
      .trim()
      .min(1)
      .optional()
      .describe(
        "For a chart that is newer than Keelson knows, the path of its own values.yaml, to check `values` against.",
      ),
    // The chart adds up to 34 characters to it, and a Job's name holds 63.
    name: name.max(29).default("consul").describe("The start of every object's name, and by default the Helm release."),
    // Helm allows 53 characters, and the local charts' releases add up to 10.
    release: name.max(43).optional().describe("The Helm release, where it is not called `name`."),
    namespace: name.default("consul").describe("The Kubernetes namespace that Consul runs in."),
    domain: hostname.default("consul").describe("The DNS domain that Consul answers for."),
    dns: z.boolean().default(true).describe("Whether Consul answers DNS. Anonymous callers can then list services."),
    ui: z.boolean().default(true).describe("Whether the servers serve the UI, inside the cluster."),
    transparentProxy: z
      .boolean()
      .default(true)
      .describe("Whether all of a meshed pod's traffic is forced through its sidecar."),
    cni: z
      .boolean()
      .optional()
      .describe("Whether a CNI plugin redirects that traffic, so that meshed pods need no privilege. By default, not."),
    excludedNamespaces: z
      .array(word(/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/, "a namespace's name"))
      .optional()
      .describe(
        "More namespaces whose pods must start while Consul is down, and so get no sidecar. The usual storage and network ones are built in.",
      ),
    syncCatalog: z
      .enum(["none", "to-consul", "to-kubernetes", "both"])
      .default("none")
      .describe("Which way services outside the mesh are copied between Kubernetes and Consul's catalog."),
    datadog: z
      .enum(["none", "checks", "dogstatsd"])
      .default("none")
      .describe("Whether Datadog's agent polls the servers, or they send metrics to its socket."),
    prometheus: z
      .boolean()
      .optional()
      .describe("Whether the servers, gateways and sidecars serve metrics for your Prometheus. By default, not."),
    snapshots: snapshots.optional().describe("Takes a snapshot of each datacenter on a schedule."),
    registry: registry.optional().describe("A mirror from which all of Consul's images are pulled."),
    datacenters: z
      .record(datacenterName, datacenter)
      .refine((all) => Object.keys(all).length > 0, "It must hold at least one datacenter.")
      .describe("The datacenters, each on a cluster of its own."),
    services: byName(service).default({}).describe("The workloads in the mesh, and who may call whom."),
    externalServices: byName(externalService)
      .optional()
      .describe("Services outside the mesh, which an upstream reaches through a terminating gateway."),
    apiGateway: apiGateway.optional().describe("The way in for HTTP requests from outside the mesh."),
    configEntries: z
      .array(configEntry)
      .optional()
      .describe("Further config entries. One is merged into the generated entry of the same kind and name."),
    meshEntries: z
      .boolean()
      .optional()
      .describe(
        "Whether Keelson writes the ProxyDefaults and Mesh entries that linked datacenters need. By default, it does.",
      ),
    leaveToChart: z
      .array(helmPath)
      .optional()
      .describe(
        "Helm values that Keelson does not set, whatever the other keys say. `values` decides them, or else the chart.",
      ),
    values: passThrough.default({}).describe("Further Helm values for every datacenter, checked against the chart."),
  })
  .describe("Consul on Kubernetes.");

export type ConsulSection = z.infer<typeof consulSchema>;
export type DatacenterSection = z.infer<typeof datacenter>;
export type ServiceSection = z.infer<typeof service>;
export type ExternalServiceSection = z.infer<typeof externalService>;
export type ApiGatewaySection = z.infer<typeof apiGateway>;
export type EntrySection = z.infer<typeof configEntry>;
