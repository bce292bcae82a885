import * as z from "../../lib/lazy-zod.ts";
import {
  absolutePath,
  byName,
  cidr,
  host,
  hostname,
  name,
  passThrough,
  port,
  textLine,
  url,
  word,
} from "../../lib/topology/fields.ts";
import { cronSchedule, labelKey, labelValue } from "../../platforms/kubernetes/fields.ts";
import { auth } from "./auth-schema.ts";
import { taintForm } from "./documents/config/forms.ts";

const labels = z.record(labelKey, labelValue).default({});

const taints = z
  .array(
    word(taintForm, "key=value:Effect or key:Effect, where the effect is NoSchedule, PreferNoSchedule or NoExecute"),
  )
  .default([]);

export const mirror = z.strictObject({
  endpoints: z.array(url).min(1).describe("The mirrors' addresses, in the order in which they are tried."),
  rewrite: z.record(textLine, textLine).default({}).describe("Image name patterns, each with its replacement."),
  caFile: absolutePath.optional().describe("A file on every node that holds the mirrors' certificate authority."),
  login: z
    .strictObject({
      username: textLine.min(1).describe("The user's name."),
      passwordVariable: word(
        /^(?!RKE2_|BASH_)[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$/,
        "a variable's name such as MIRROR_PASSWORD, not starting with RKE2_",
      ).describe("The name of the environment variable from which the scripts take the password."),
    })
    .optional()
    .describe("How to log in to the mirrors."),
});

const snapshots = z.strictObject({
  schedule: cronSchedule.default("0 */12 * * *").describe("When each server takes one."),
  retention: z.int().min(1).default(14).describe("How many each server keeps."),
  directory: absolutePath.optional().describe("Where they are kept. By default, under RKE2's data folder."),
  s3Secret: name.optional().describe("The name of a Secret in kube-system that says which S3 bucket gets a copy."),
});

export const releaseName = word(/^v1\.[1-9]\d{0,2}\.\d{1,3}\+rke2r\d{1,2}$/, "a release such as v1.35.7+rke2r1");

const cluster = z.strictObject({
  version: releaseName.default("v1.35.7+rke2r1").describe("The RKE2 release, from 1.30 on."),
  servers: z.array(host).min(1).describe("The control-plane nodes, as SSH reaches them. The first starts the cluster."),
  agents: z.array(host).default([]).describe("The worker nodes, as SSH reaches them."),
  fixedAddress: host
    .optional()
    .describe(
      "A name or address that leads to the servers on 9345 and 6443. By default, the host of the cluster's `apiServer`. Required with several servers.",
    ),
  tlsSans: z.array(host).default([]).describe("Further names for the API server's certificate."),
  cni: z.enum(["canal", "calico", "cilium", "flannel", "none"]).default("canal").describe("The network plugin."),
  multus: z.boolean().default(false).describe("Whether Multus gives pods further interfaces."),
  ingress: z
    .enum(["traefik", "ingress-nginx", "none"])
    .default("traefik")
    .describe("The ingress controller, which takes ports 80 and 443 on every node."),
  serviceLb: z.boolean().default(false).describe("Whether ServiceLB gives LoadBalancer Services the nodes' addresses."),
  clusterCidr: cidr.default("10.42.0.0/16").describe("The pods' range."),
  serviceCidr: cidr.default("10.43.0.0/16").describe("The Services' range."),
  dualStack: z
    .strictObject({
      clusterCidr: cidr.describe("The pods' range in the other IP family."),
      serviceCidr: cidr.describe("The Services' range in the other IP family."),
    })
    .optional()
    .describe("Second ranges, for IPv4 and IPv6 together."),
  clusterDomain: hostname.default("cluster.local").describe("The cluster's DNS domain."),
  profile: z
    .enum(["none", "cis", "etcd"])
    .default("none")
    .describe("`cis` hardens the nodes and enforces restricted Pod Security. `etcd` only gives etcd its own user."),
  selinux: z.boolean().default(false).describe("Has containerd use SELinux. An RPM install does so anyway."),
  labels: z
    .strictObject({ servers: labels.describe("For each server."), agents: labels.describe("For each agent.") })
    .prefault({})
    .describe("Node labels. They apply when a node first registers."),
  taints: z
    .strictObject({
      servers: taints.describe("For each server. `CriticalAddonsOnly=true:NoExecute` keeps workloads off them."),
      agents: taints.describe("For each agent."),
    })
    .prefault({})
    .describe("Node taints. They apply when a node first registers."),
  mirrors: z
    .record(word(/^(\*|[a-z0-9.-]+(:\d{1,5})?)$/, "a registry such as docker.io, or *"), mirror)
    .default({})
    .describe("Registry mirrors, by the registry that they stand in for."),
  proxy: z
    .strictObject({
      url: url.describe("The proxy's address."),
      noProxy: z
        .array(word(/^[\w.*:/-]+$/, "a host, a .domain or a network"))
        .default([])
        .describe("What else is reached directly. The nodes, the fixed address and private ranges already are."),
    })
    .optional()
    .describe("An HTTP proxy for the download, RKE2 and containerd."),
  airGap: z
    .strictObject({
      artifactPath: absolutePath
        .default("/opt/rke2-artifacts")
        .describe("The folder on every node that holds the installer, the release and its images."),
      images: z
        .enum(["archives", "registry"])
        .default("archives")
        .describe("Whether the images come from archives in that folder, or from a registry such as a mirror."),
    })
    .optional()
    .describe("Installs from files on the node, and downloads nothing."),
  separateAgentToken: z
    .boolean()
    .default(true)
    .describe(
      "Whether agents join with a token of their own. Without one they hold the servers', which is cluster admin.",
    ),
  snapshots: snapshots.prefault({}).describe("etcd snapshots."),
  ssh: z
    .strictObject({
      user: word(/^\w[\w.-]*$/, "a user's name")
        .optional()
        .describe("Root, or a user with passwordless sudo. By default, SSH's own configuration decides."),
      port: port.optional().describe("The SSH port."),
    })
    .prefault({})
    .describe("How bring-up.sh reaches the nodes."),
  auth: auth.prefault({}).describe("The API server's authentication file."),
  helmChartConfigs: byName(passThrough)
    .default({})
    .describe("Helm values for the charts that RKE2 comes with, by the chart's name, such as `rke2-cilium`."),
  config: passThrough.default({}).describe("Further config.yaml keys. Agents get those that an agent takes."),
  serverConfig: passThrough.default({}).describe("Further config.yaml keys, for servers alone."),
  agentConfig: passThrough.default({}).describe("Further config.yaml keys, for agents alone."),
});

export const rke2Schema = byName(cluster).describe("RKE2 clusters, by name.");

export type Rke2Section = z.infer<typeof rke2Schema>;
export type ClusterSettings = z.infer<typeof cluster>;
