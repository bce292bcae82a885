import type { Rule } from "../../lib/rules/rule.ts";

const rke2Networking = "https://docs.rke2.io/networking/networking_services";

/** What Consul needs from the cluster under it. */
export const clusterRules = {
  gatewayApiCrds: {
    id: "consul/gateway-api-crds",
    severity: "error",
    reason: "Helm will not take over Gateway API CRDs that the cluster has already.",
    symptom: "Consul's install fails on a CRD that exists, or its injector exits for want of TCPRoute.",
    cause:
      "The chart installs those CRDs by default. `manageNonStandardCRDs` adds only TCPRoute in chart 1.9, but all of them in 1.8 and 2.0.",
    fix: "Set `manageExternalCRDs: false`. Add `manageNonStandardCRDs: true` on chart 1.9, and `global.crds.enableTcpRoute: false` on the others.",
    link: "https://github.com/hashicorp/consul/issues/20909",
    messages: ['gateway.networking.k8s.io" in namespace "" exists and cannot be imported'],
  },
  storageClass: {
    id: "consul/storage-class",
    severity: "error",
    reason: "RKE2 ships no StorageClass, so the volumes of Consul's servers name one.",
    symptom: "Consul's servers stay Pending, and the install times out.",
    cause: "Unlike K3s, RKE2 has no local-path provisioner, so nothing binds the claims.",
    fix: "Install a provisioner, such as Longhorn or local-path, and set the datacenter's `storageClass`.",
    link: "https://github.com/rancher/rke2/issues/364",
    messages: ["pod has unbound immediate PersistentVolumeClaims"],
  },
  loadBalancer: {
    id: "consul/load-balancer",
    severity: "error",
    reason: "Mesh gateways behind a LoadBalancer Service need a controller that gives it an address.",
    symptom: "The mesh gateways' Service stays pending, and Consul's install times out.",
    cause: "The cluster has no load balancer controller. RKE2's is off by default.",
    fix: "Set the cluster's `loadBalancer: external` if it has one, or RKE2's `serviceLb: true`, or the datacenter's `gatewayService: NodePort`.",
    link: rke2Networking,
  },
  gatewayPort: {
    id: "consul/gateway-port",
    severity: "error",
    reason: "ServiceLB takes the mesh gateways' port on every node, where RKE2's ingress holds 443.",
    symptom: "The mesh gateways' Service gets no address, or is refused.",
    cause: "Its port is held on the nodes already, or is outside the range of node ports.",
    fix: "Remove `gatewayPort`, or choose a free one.",
    link: rke2Networking,
    messages: ["didn't have free ports for the requested pod ports"],
  },
  tooFewNodes: {
    id: "consul/too-few-nodes",
    severity: "error",
    reason: "Each Consul server needs a node of its own, so a cluster of fewer than three runs one.",
    symptom: "Consul's servers stay Pending, and no leader is elected.",
    cause: "The chart's anti-affinity keeps servers apart, and they tolerate no taints.",
    fix: "Add nodes that can run workloads, or lower `servers`.",
    link: "https://github.com/hashicorp/consul-k8s/blob/v2.0.3/charts/consul/values.yaml",
    messages: ["didn't match pod anti-affinity rules"],
  },
  podSecurity: {
    id: "consul/pod-security",
    severity: "error",
    reason: "RKE2's CIS profile enforces `restricted`, which refuses the NET_ADMIN that transparent proxy needs.",
    symptom: "A meshed Deployment makes no pods.",
    cause:
      "The injected init container runs as root with NET_ADMIN to redirect traffic, which only `privileged` admits.",
    fix: "Label the namespace `pod-security.kubernetes.io/enforce: privileged`, or set `transparentProxy: false` to stay restricted.",
    link: "https://docs.rke2.io/security/pod_security_standards",
    messages: ['container "consul-connect-inject-init" must'],
  },
  dnsAddress: {
    id: "consul/dns-address",
    severity: "error",
    absolute: true,
    reason: "CoreDNS forwards to an address, so Consul's DNS Service keeps a fixed one.",
    symptom: "Consul's DNS Service is refused, or names under .consul stop resolving when it is made again.",
    cause: "The address must be a free one in the cluster's range for Services.",
    fix: "Remove `dnsClusterIp`, or choose a free address low in that range.",
    link: "https://kubernetes.io/docs/concepts/services-networking/cluster-ip-allocation/",
    messages: ["provided IP is not in the valid range", "provided IP is already allocated"],
  },
} as const satisfies Record<string, Rule>;
