import * as z from "../../lib/lazy-zod.ts";
import { byName, httpsUrl, name, textLine, url, word } from "../../lib/topology/fields.ts";
import { datacenters, jobMeta, nodePool, pemCertificates } from "../../platforms/nomad/fields.ts";

const cluster = z.strictObject({
  provider: z
    .enum(["generic", "gke", "eks", "aks"])
    .default("generic")
    .describe("Who runs it. A cluster that is also under `rke2` is RKE2."),
  apiServer: httpsUrl.optional().describe("The Kubernetes API's address, as other machines reach it."),
  nodes: z
    .int()
    .min(1)
    .optional()
    .describe("How many nodes can run workloads. RKE2 clusters are counted from their lists."),
  loadBalancer: z
    .enum(["external", "none"])
    .optional()
    .describe(
      "Whether something, such as the cloud or MetalLB, gives LoadBalancer Services an address. Assumed, except on RKE2.",
    ),
  gatewayApiCrds: z
    .boolean()
    .optional()
    .describe("Whether the Gateway API CRDs are there already. Assumed on GKE, and on RKE2 with Traefik."),
  access: z
    .strictObject({
      context: word(/^[\w.:/@-]+$/, "a kubeconfig context's name")
        .optional()
        .describe("A kubeconfig context. By default, the cluster's name."),
      exec: z
        .strictObject({
          command: word(/^[\w./-]+$/, "a program's name or path").describe("The credential plugin."),
          args: z.array(textLine).default([]).describe("Its arguments."),
          env: z
            .record(word(/^[A-Za-z_]\w*$/, "an environment variable's name"), textLine)
            .default({})
            .describe("Its environment. Never a secret."),
          apiVersion: z
            .enum(["client.authentication.k8s.io/v1beta1", "client.authentication.k8s.io/v1"])
            .default("client.authentication.k8s.io/v1beta1")
            .describe("The version of the credential that it prints."),
        })
        .optional()
        .describe("An exec plugin, such as gke-gcloud-auth-plugin. Needs `apiServer`."),
      tokenVariable: word(/^[a-z][a-z0-9_]*$/, "a Terraform variable's name, in lower case with underscores")
        .optional()
        .describe("The name of the Terraform variable that holds a bearer token. Needs `apiServer`."),
    })
    .prefault({})
    .describe("How Terraform reaches it: one of `context`, `exec` and `tokenVariable`."),
});

const nomad = z.strictObject({
  address: url.optional().describe("Nomad's HTTP API, as Vault and Traefik reach it."),
  namespace: word(/^[a-zA-Z0-9-]{1,128}$/, "letters, digits and hyphens")
    .default("default")
    .describe("The namespace that the jobs run in."),
  region: word(/^[\w-]+$/, "letters, digits, hyphens and underscores")
    .optional()
    .describe("The region that the jobs run in."),
  datacenters: datacenters.default(["*"]).describe("The datacenters that may run the jobs."),
  acl: z.boolean().default(false).describe("Whether Nomad has ACLs on."),
  nodePool: nodePool.describe("The node pool of each job that names none itself. By default, `default`."),
  meta: jobMeta.describe("The `meta` of every job. A job's own is added to it."),
  serviceProvider: z
    .enum(["nomad", "consul"])
    .default("nomad")
    .describe("The catalogue that the jobs register their services in, and that Traefik reads."),
  consul: z
    .strictObject({
      address: url
        .default("http://127.0.0.1:8500")
        .describe("Consul's HTTP API, as Traefik reaches it. By default, the agent on its own machine."),
      caCert: pemCertificates.optional().describe("The CA that signed Consul's certificate, as PEM text."),
      acl: z.boolean().default(false).describe("Whether Consul has ACLs on. The jobs then use workload identity."),
      authMethod: word(/^[\w-]{1,128}$/, "letters, digits, hyphens and underscores")
        .default("nomad-workloads")
        .describe("With `acl`: the JWT auth method in Consul that trusts Nomad."),
    })
    .prefault({})
    .describe("With `serviceProvider: consul`: the Consul that Nomad's clients use."),
  mutualTls: z
    .boolean()
    .default(false)
    .describe("Whether Nomad's HTTP API asks for a client certificate (`verify_https_client`)."),
  jwksUrl: url
    .optional()
    .describe("Where Vault and Consul fetch Nomad's signing keys with no client certificate, in place of `address`."),
  staticKeys: z
    .boolean()
    .default(false)
    .describe("Gives Vault a copy of Nomad's signing keys, in place of a URL. A script must then refresh it daily."),
});

const secret = word(/^[A-Z][A-Z0-9_]*$/, "a CI secret's name, in capitals, and never its value").describe(
  "The name of the CI secret that holds the token. On GitLab, `CI_JOB_TOKEN` is the job's own.",
);

const gitLogin = z.strictObject({
  secret,
  server: httpsUrl
    .optional()
    .describe(
      "The server that gets the token. By default the one in `install`, or else the one that runs the pipeline.",
    ),
  user: word(/^\w[\w.@+-]*$/, "a user name")
    .optional()
    .describe("The token's user, where the server checks it, as for a GitLab deploy token."),
});

const npmLogin = z.strictObject({
  secret,
  registry: httpsUrl.describe("The registry. Its host gets the token, also for a tarball's URL."),
  scope: word(/^@[a-z0-9][\w.-]*$/, "an npm scope such as @acme")
    .optional()
    .describe("The scope whose packages come from it. By default, every package does."),
});

const runnerLabel = word(/^\w[\w .:/=@+-]*$/, "a runner's label or tag");

const ci = z
  .strictObject({
    provider: z.enum(["github", "gitlab"]).describe("Where the pipeline runs."),
    install: word(
      /^((@[\w.-]+\/)?[\w.-]+@)?\d+\.\d+\.\d+(-[\w.]+)?$|^(git\+(https|ssh|file):\/\/|github:|gitlab:)[\w.~%/:@+-]+#[\w./+-]+$|^(https:\/\/)?[\w./][\w.~%/:@+-]*\.(tgz|tar\.gz)$/,
      "an exact version, a git URL that ends in #ref, or a tarball",
    )
      .refine((text) => !/\/\/[^/]*:[^/]*@/.test(text), "It must hold no password or token.")
      .describe("Where the pipeline gets Keelson: an exact registry version, a git URL with #ref, or a tarball."),
    runner: z
      .union([runnerLabel, z.array(runnerLabel).min(1)])
      .optional()
      .describe("The runner's labels on GitHub, or its tags on GitLab. By default `ubuntu-24.04`, or any runner."),
    stage: word(/^[\w.][\w .:-]*$/, "a stage's name")
      .optional()
      .describe("The job's stage, on GitLab. By default `test`."),
    strict: z.boolean().optional().describe("Whether the pipeline also fails on edited and deleted files."),
    gitLogin: gitLogin.optional().describe("For Keelson or a preset in a private git repository."),
    npmLogin: npmLogin.optional().describe("For Keelson or a preset in a private npm registry."),
  })
  .refine(({ provider, stage }) => provider === "gitlab" || stage === undefined, {
    path: ["stage"],
    error: "Only GitLab has stages.",
  });

export const appSchema = z.object({
  name: name.describe("The platform's name."),
  environment: name.optional().describe("Goes into every name that two environments could fight over."),
  keepNames: z
    .boolean()
    .optional()
    .describe("Leaves `environment` out of names, for a deployment that ran before it had one."),
  clusters: byName(cluster)
    .optional()
    .describe("Kubernetes clusters. Once any is listed, here or under `rke2`, every reference to one must resolve."),
  nomad: nomad.prefault({}).describe("The Nomad cluster that runs Boundary and Traefik."),
  ci: ci.optional().describe("Generates a pipeline that runs `keelson check` and `keelson verify`."),
});

export type AppSection = z.infer<typeof appSchema>;
export type CiSection = z.infer<typeof ci>;
export type GitLogin = z.infer<typeof gitLogin>;
export type NpmLogin = z.infer<typeof npmLogin>;
export type ClusterSection = z.infer<typeof cluster>;
export const defaultCluster: ClusterSection = { provider: "generic", access: {} };
