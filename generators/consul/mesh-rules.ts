import type { Rule } from "../../lib/rules/rule.ts";

const federationDocs = "https://developer.hashicorp.com/consul/docs/east-west/wan-federation/k8s";
const peeringDocs = "https://developer.hashicorp.com/consul/docs/east-west/cluster-peering/establish/k8s";

/** Datacenters, the links between them, and the services in them. */
export const meshRules = {
  anonymousCalls: {
    id: "consul/anonymous-cross-datacenter",
    severity: "error",
    reason: "A lookup in another datacenter runs as anonymous, so the anonymous token must read nodes and services.",
    symptom: "Calls within a datacenter work, and calls to another are reset.",
    cause:
      "A pod's login token is local to its datacenter, and is removed from a forwarded request. The chart grants anonymous read only from a primary with managed ACLs, federation and the injector, and an upgrade does not restore a policy that was edited.",
    fix: "Keep those three on in the primary, and run `consul/acl.sh repair`. If anonymous read is not acceptable, use peering.",
    link: "https://github.com/hashicorp/consul/issues/7381",
    messages: ["Recv failure: Connection reset by peer"],
  },
  anonymousDns: {
    id: "consul/anonymous-dns",
    severity: "warning",
    reason: "DNS queries carry no token. Only with DNS on does the chart let the anonymous token answer them.",
    symptom: "Names under .consul do not resolve, though the services are healthy.",
    cause:
      "`dns.enabled` follows `connectInject.transparentProxy.defaultEnabled` unless it is set. With it off there is no DNS Service and no anonymous policy.",
    fix: "Set `dns.enabled` to true or false yourself. If the policy was edited, run `consul/acl.sh repair`.",
    link: "https://developer.hashicorp.com/consul/docs/manage/dns/forwarding/k8s",
    messages: ["consul: NXDOMAIN"],
  },
  loginTokens: {
    id: "consul/login-tokens",
    severity: "warning",
    reason: "Without client agents, the controller deletes a pod's login token when the pod leaves its Service.",
    symptom: "Login tokens pile up, and services stay in the catalog after their pods are gone.",
    cause:
      "Charts before 1.0 logged out from a preStop hook through the node's client agent, which often failed. The mesh has not used client agents since.",
    fix: "Remove `client`, and give each meshed workload a Service. `consul/acl.sh orphans` lists what is left over.",
    link: "https://github.com/hashicorp/consul-k8s/issues/540",
    messages: ["Service deregistration blocked by ACLs"],
  },
  layout: {
    id: "consul/layout",
    severity: "error",
    absolute: true,
    reason: "Consul's mode, its datacenters and the links between them must agree.",
    symptom: "Datacenters never join, or a second install fails on objects that the first one owns.",
    cause:
      "Several datacenters need federation, with one primary, or peering. Each needs a cluster of its own, since the chart's CRDs and webhooks are cluster-wide.",
    fix: "Correct `mode`, `primary`, `peerings` or the datacenter's `cluster`.",
    link: federationDocs,
  },
  primaryDatacenter: {
    id: "consul/primary-datacenter",
    severity: "error",
    reason: "Only a secondary datacenter sets `primaryDatacenter`, and never to its own name.",
    symptom: "The primary's injector and gateways cannot log in, and the install times out.",
    cause: "With `primaryDatacenter` set, pods ask for an auth method that is made only for secondaries.",
    fix: "Remove `global.federation.primaryDatacenter` from the primary, and give each secondary a name of its own.",
    link: "https://github.com/hashicorp/consul-k8s/issues/1309",
  },
  secondary: {
    id: "consul/incomplete-secondary",
    severity: "error",
    reason: "A secondary's pods log in at the primary, which checks them with the secondary's API server.",
    symptom: "A secondary datacenter never joins, or its injector and gateways cannot log in.",
    cause:
      "It lacks the primary's name or gateways, its own API server's https address, the CA, the gossip key or the replication token. The chart renders without them.",
    fix: "Set the missing value.",
    link: "https://github.com/hashicorp/consul-k8s/issues/2138",
    messages: ["k8s-component-auth-method"],
  },
  gatewayAddress: {
    id: "consul/gateway-address",
    severity: "error",
    reason: "Other datacenters dial the address that a gateway advertises, which a DNS record alone does not change.",
    symptom: "Datacenters do not join, or lose each other when a load balancer is replaced.",
    cause: "The gateway advertises no address, or one that works only inside its own cluster.",
    fix: "Use a LoadBalancer or NodePort Service, and advertise a fixed name with `wanAddress.source: Static`.",
    link: "https://github.com/hashicorp/consul-k8s/issues/1038",
  },
  entryOwner: {
    id: "consul/entry-owner",
    severity: "error",
    reason: "A federation shares its config entries, so only the primary's cluster writes them.",
    symptom: "A config entry's custom resource stays unsynced.",
    cause: "An entry belongs to the datacenter that first wrote it, and a differing copy from another is refused.",
    fix: "Keep each entry in one cluster. Adopt one that was written by hand with the annotation `consul.hashicorp.com/migrate-entry`.",
    link: "https://github.com/hashicorp/consul-helm/issues/955",
    messages: ["ExternallyManagedConfigError", "config entry managed in different datacenter"],
  },
  configEntry: {
    id: "consul/config-entry",
    severity: "error",
    reason: "A config entry has a name and values that Consul's webhook accepts.",
    symptom: "A config entry passes its CRD's schema and is refused by the live cluster.",
    cause:
      "ProxyDefaults must be named `global` and Mesh `mesh`; a gateway mode is `local`, `remote` or `none`; an intention's source has an action or permissions, never both.",
    fix: "Correct the name or the value.",
    link: "https://github.com/hashicorp/consul-k8s/tree/v2.0.3/control-plane/api/v1alpha1",
    messages: ['resource name must be "global"'],
  },
  peeringGateways: {
    id: "consul/peering-gateways",
    severity: "error",
    reason: "Peers cannot reach each other's server pods, so the peering itself goes through the mesh gateways.",
    symptom: "A peering stays pending.",
    cause: "A token made before the Mesh entry reached Consul holds the servers' pod addresses.",
    fix: "Raise the annotation `consul.hashicorp.com/peering-version` on the PeeringAcceptor, copy the new token, and raise it on the PeeringDialer.",
    link: peeringDocs,
  },
  upstream: {
    id: "consul/upstream",
    severity: "error",
    absolute: true,
    reason: "A Kubernetes name reaches only its own cluster, so each upstream has a local port and says where it runs.",
    symptom: "A call to an upstream is refused or reset, or the sidecar does not start.",
    cause: "The service does not run or listen where the call goes, or the local port is taken.",
    fix: "Name a datacenter that runs the service, and a port that nothing else in the pod uses.",
    link: "https://github.com/hashicorp/consul-k8s/issues/564",
  },
  serviceIdentity: {
    id: "consul/service-identity",
    severity: "error",
    absolute: true,
    reason: "With ACLs, a pod's ServiceAccount must have its service's name.",
    symptom: "A meshed pod never leaves Init, or starts without a sidecar.",
    cause:
      "The login token is for the ServiceAccount's name, which cannot be `default` or one of Consul's own. The injector passes over Kubernetes' own namespaces.",
    fix: "Rename the service, or move it to another namespace.",
    link: "https://github.com/hashicorp/consul-k8s/blob/v2.0.3/control-plane/subcommand/connect-init/command.go",
    messages: ["doesn't match Consul service name", "doesn't match annotation service name"],
  },
  identityChanged: {
    id: "consul/identity-changed",
    severity: "warning",
    reason: "A running datacenter cannot change its name, its place or its primary.",
    symptom: "Consul's servers refuse their own data or certificates, or a new, empty Consul replaces the old one.",
    cause: "These are written into the Raft data, the certificates and the names of the volumes.",
    fix: "Put the old value back. To go ahead, take a snapshot, then remove the install with its secrets and volumes.",
    link: "https://github.com/hashicorp/consul-k8s/issues/1605",
  },
  unsafeUpgrade: {
    id: "consul/unsafe-upgrade",
    severity: "warning",
    reason: "`helm upgrade` alone cannot safely change Consul's volumes, quorum or addresses, or lower its version.",
    symptom: "Consul's upgrade is refused, its servers lose their quorum, or datacenters lose each other.",
    cause:
      "Kubernetes does not let a StatefulSet's volumes or a Service's address change, and Consul does not support going back a version.",
    fix: "Put the old value back, or take a snapshot and make the change by hand first.",
    link: "https://developer.hashicorp.com/consul/docs/upgrade/k8s/compatibility",
    messages: ["updates to statefulset spec for fields other than"],
  },
} as const satisfies Record<string, Rule>;
