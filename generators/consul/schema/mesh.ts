import * as z from "../../../lib/lazy-zod.ts";
import { freeText, hostname, name, passThrough, port, word } from "../../../lib/topology/fields.ts";
import { objectName } from "../../../platforms/kubernetes/fields.ts";
import { datacenterName } from "./names.ts";
import { urlPath } from "./services.ts";

export const exposure = z.enum(["internal", "public"]);

const route = z.strictObject({
  host: hostname.describe("The name that callers ask for."),
  path: urlPath.default("/").describe("The start of the paths that go to the service. The longest match wins."),
  service: name.describe("The service that answers."),
  tlsSecret: objectName
    .optional()
    .describe("A TLS Secret in Consul's namespace, with the host's certificate. Without one the route is plain HTTP."),
});

export const apiGateway = z.strictObject({
  datacenters: z
    .array(datacenterName)
    .min(1)
    .optional()
    .describe("Where it runs, with every route. By default, each route is served wherever its service runs."),
  routes: z.array(route).min(1).describe("Which requests go to which service."),
  replicas: z.int().min(1).max(8).default(2).describe("How many pods it has in each datacenter."),
  serviceType: z
    .enum(["LoadBalancer", "NodePort", "ClusterIP"])
    .default("LoadBalancer")
    .describe("The type of its Service."),
  exposure: exposure
    .optional()
    .describe("On EKS, GKE or AKS, whether its load balancer is private. By default, the provider decides."),
  httpsPort: port.optional().describe("By default 443, or 9443 beside RKE2's ServiceLB and ingress."),
  httpPort: port.optional().describe("By default 80, or 9080 beside RKE2's ServiceLB and ingress."),
});

export const registry = z.strictObject({
  prefix: word(
    /^[a-z0-9][a-z0-9.-]*(:\d{1,5})?(\/[a-z0-9][a-z0-9._-]*)*\/?$/,
    "a registry and path such as registry.example.com/mirror",
  )
    .overwrite((text) => text.replace(/\/$/, ""))
    .describe("Goes before each image's name on Docker Hub, such as `hashicorp/consul`."),
  pullSecret: objectName.optional().describe("Its login: a Secret in Consul's namespace and in each service's."),
});

export const configEntry = z.strictObject({
  apiVersion: word(/^([a-z0-9.-]+\/)?v\d[a-z0-9]*$/, "an API version such as gateway.networking.k8s.io/v1")
    .optional()
    .describe("By default that of the generated entry, or else consul.hashicorp.com/v1alpha1."),
  kind: word(/^[A-Za-z][A-Za-z0-9-]*$/, "a kind such as ServiceDefaults").describe("The custom resource's kind."),
  name: objectName.describe("Its name."),
  namespace: name.optional().describe("Its Kubernetes namespace, which must exist. By default, Consul's."),
  annotations: z.record(z.string(), freeText).optional().describe("Its annotations."),
  datacenters: z
    .array(datacenterName)
    .min(1)
    .optional()
    .describe("Whose clusters get it. By default, those that run its service or have such an entry, or else all."),
  spec: passThrough.default({}).describe("Its spec, checked against the CRD."),
});
