/** A topology of `size` RKE2 clusters in one Consul federation, each with an app, all installed by Terraform. */
export function fleetTopology(size: number): string {
  const each = (lines: (name: string, index: number) => string): string[] =>
    Array.from({ length: size }, (_, index) => `  ${lines(`site-${index}`, index)}`);
  const nodes = (index: number): string => [11, 12, 13].map((last) => `10.1.${index}.${last}`).join(", ");
  return [
    "name: fleet",
    "terraform: {}",
    "clusters:",
    ...each((name) => `${name}: { apiServer: "https://k8s.${name}.example.com:6443", loadBalancer: external }`),
    "rke2:",
    ...each((name, index) => `${name}: { servers: [${nodes(index)}] }`),
    "probeAuth:",
    ...each((name) => `${name}: { cluster: ${name}, image: "httpd:2.4.68" }`),
    "consul:",
    "  mode: federation",
    "  primary: site-0",
    "  datacenters:",
    ...each((name) => `  ${name}: { storageClass: longhorn, gatewayHost: mesh.${name}.example.com }`),
    "",
  ].join("\n");
}
