import * as z from "../../../lib/lazy-zod.ts";
import { freeText, host, name, port, textLine, word } from "../../../lib/topology/fields.ts";
import { image, labelKey, labelValue, objectName } from "../../../platforms/kubernetes/fields.ts";
import { datacenterName } from "./names.ts";
import { amounts, bytes, cpu } from "./amounts.ts";

export const urlPath = word(/^\/[\w.~%/+:@-]*$/, "a path such as /v1/, with no wildcard or query");
export const protocols = ["tcp", "http", "http2", "grpc"] as const;
export const httpMethods = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "CONNECT", "OPTIONS", "TRACE"] as const;

export const defaultResources = { requests: { cpu: "50m", memory: "64Mi" }, limits: { memory: "512Mi" } };

const secretKey = z.strictObject({
  secret: objectName.describe("A Secret in the service's namespace."),
  key: word(/^[\w.-]{1,253}$/, "a key of a Secret").describe("The key that holds the value."),
});

const upstream = z.strictObject({
  service: name.describe("The service or external service to call."),
  datacenter: datacenterName.optional().describe("Where to call it. By default, in the caller's own datacenter."),
  localPort: port
    .min(1024)
    .optional()
    .describe(
      "A port on localhost at which the caller finds it. Transparent proxy needs none, except across a federation.",
    ),
  paths: z.array(urlPath).min(1).optional().describe("Allows only requests whose path starts with one of these."),
  methods: z.array(z.enum(httpMethods)).min(1).optional().describe("Allows only requests with one of these methods."),
});

export const service = z.strictObject({
  datacenters: z.array(datacenterName).min(1).optional().describe("Where it runs. By default, everywhere."),
  namespace: name.optional().describe("Its Kubernetes namespace. By default, its own name."),
  port: port.optional().describe("The port that it listens on. Without one it only makes calls."),
  servicePort: port.optional().describe("The port of its Kubernetes Service. By default, the same as `port`."),
  existingService: name
    .optional()
    .describe("Without `image`: the Kubernetes Service that you already have for its pods. None is then generated."),
  selector: z
    .record(labelKey, labelValue.min(1))
    .refine((labels) => Object.keys(labels).length > 0, "It must hold at least one label.")
    .optional()
    .describe(
      "Without `image`: the labels that its patch sets and its Service selects. By default, `app` with its name.",
    ),
  protocol: z
    .enum(protocols)
    .optional()
    .describe(
      "What it speaks. Timeouts, retries, paths, methods and routes need more than tcp, which is Consul's default.",
    ),
  timeout: word(/^[1-9]\d{0,4}(ms|s|m)$/, "a duration such as 500ms, 5s or 2m")
    .optional()
    .describe("How long a request to it may take, retries included."),
  retries: z.int().min(0).max(10).optional().describe("How often a request is tried again while it is unavailable."),
  failover: z
    .array(datacenterName)
    .min(1)
    .optional()
    .describe("Where calls go while it has no healthy pod, in order of preference. A datacenter skips itself."),
  http: z.boolean().default(true).describe("Whether it answers HTTP. The smoke test calls only those that do."),
  checkPath: word(/^\/[\w.~%/?&=+:@-]*$/, "a path such as /healthz")
    .optional()
    .describe("The path that the smoke test asks it for, which must not answer 403 or 5xx. By default, /."),
  image: image.optional().describe("With an image it gets a Deployment. Without, a patch for the one that you have."),
  args: z.array(textLine).default([]).describe("The container's arguments."),
  env: z
    .record(
      word(/^[A-Za-z_][\w.-]*$/, "a variable's name"),
      z.union([freeText, secretKey], "It must be text, with true and false in quotes, or { secret: NAME, key: KEY }."),
    )
    .optional()
    .describe("The container's environment: text, or the key of a Secret."),
  resources: z
    .strictObject({
      requests: amounts(defaultResources.requests.cpu, defaultResources.requests.memory)
        .prefault({})
        .describe("What the container is sure to get."),
      limits: z
        .strictObject({
          cpu: cpu.optional().describe("Cores. By default, no limit."),
          memory: bytes.default(defaultResources.limits.memory).describe("Memory."),
        })
        .prefault({})
        .describe("The most that it may use."),
    })
    .optional()
    .describe("The container's CPU and memory."),
  healthPath: urlPath
    .optional()
    .describe("A path that answers 2xx while it is healthy, for its probes. By default they only open its port."),
  probes: z
    .boolean()
    .optional()
    .describe("Set it to false for no probes, as for a server that binds only to localhost."),
  pullSecret: objectName.optional().describe("A Secret in its namespace with which its image is pulled."),
  metrics: z
    .strictObject({
      port: port.optional().describe("By default, the service's port."),
      path: urlPath.default("/metrics").describe("The path."),
    })
    .optional()
    .describe("With `prometheus`: where it serves its own metrics, which the sidecar then serves with Envoy's."),
  replicas: z.int().min(1).max(1000).default(1).describe("How many pods its Deployment has in each datacenter."),
  upstreams: z.array(upstream).default([]).describe("What it calls. Each gets an intention, and all else is denied."),
});

export const externalService = z.strictObject({
  host: host.describe("Its name or address, as the terminating gateway reaches it."),
  port: port.describe("Its port."),
  protocol: z
    .enum(protocols)
    .default("tcp")
    .describe("What the caller speaks to it. Anything that the caller encrypts itself, HTTPS included, is tcp."),
  datacenters: z
    .array(datacenterName)
    .min(1)
    .optional()
    .describe("Whose terminating gateways lead to it. By default, each datacenter in which it is called."),
});
