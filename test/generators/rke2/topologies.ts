export const issuer = { url: "https://sso.example.com/realms/acme", audiences: ["kubernetes"] };
export const writer = { gid: 2718, namespace: "auth-manager", daemonSet: "auth-manager" };
export const threeServers = { servers: ["10.0.1.11", "10.0.1.12", "10.0.1.13"], fixedAddress: "k8s.example.com" };

/** A topology of one cluster, `main`, which has a lone server unless the settings say otherwise. */
export const cluster = (settings = {}, top = {}) => ({
  ...top,
  rke2: { main: { servers: ["10.0.1.11"], ...settings } },
});
