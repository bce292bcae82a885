export const accesses = {
  context: {},
  named: { context: "arn:aws:eks:eu-west-1:1:cluster/a" },
  exec: { exec: { command: "aws", args: ["eks", "get-token"], env: { AWS_PROFILE: "ops" } } },
  token: { tokenVariable: "ci_token" },
};

export const backends = {
  none: undefined,
  gcs: { type: "gcs", config: { bucket: "state" } },
  s3: { type: "s3", config: { bucket: "state", assume_role: { role_arn: "arn:aws:iam::1:role/state" } } },
};

const names = ["east", "west-1", "north"];
const datacenters = Object.fromEntries(names.map((name) => [name, { gatewayHost: `mesh.${name}.example.com` }]));

export const meshes = {
  none: undefined,
  single: { datacenters: { east: {} } },
  federation: { mode: "federation", primary: "east", datacenters },
  "pre-shared": { mode: "federation", primary: "east", federationSecret: "pre-shared", datacenters },
  peering: { mode: "peering", datacenters },
};

export const site = { image: "httpd:2.4.68", cluster: "east" };
export const apps = { password: site, existing: { ...site, existingSecret: "mine" } };

/** Three clusters, of which the first is reached in the given way. Without a mesh there is always an app. */
export function topology({
  mesh = "none",
  access = "context",
  backend = "none",
  app = undefined,
  environment = undefined,
} = {}) {
  const cluster = (name) => ({
    apiServer: `https://${name}.example.com`,
    access: accesses[name === "east" ? access : "context"],
  });
  return {
    environment,
    clusters: Object.fromEntries(names.map((name) => [name, cluster(name)])),
    consul: meshes[mesh],
    probeAuth: app === undefined && mesh !== "none" ? undefined : { "my-site": apps[app ?? "password"] },
    terraform: { backend: backends[backend] },
  };
}
