import * as z from "../../lib/lazy-zod.ts";
import { absolutePath, byName, hostname, name, passThrough, port, word } from "../../lib/topology/fields.ts";
import { image, objectName } from "../../platforms/kubernetes/fields.ts";
import { servers } from "./model/image.ts";

export const modes = ["exec", "header", "path", "tcp"] as const;

/** The chart's own schema has the same forms, since these end up in Apache's configuration and in commands. */
export const forms = {
  pagePath: /^\/[A-Za-z0-9_.~/-]*(\?[A-Za-z0-9_.~/=&%+-]*)?$/,
  healthPath: /^(\/[A-Za-z0-9_~-][A-Za-z0-9_.~-]*)+\/?$/,
  realm: /^[A-Za-z0-9][A-Za-z0-9 _.,:@()/+-]*$/,
};

const probe = z.strictObject({
  mode: z
    .enum(modes)
    .default("exec")
    .describe(
      "`exec` logs in with a mounted Secret, `header` puts the password in the pod spec, `path` opens one health path, and `tcp` only connects.",
    ),
  path: word(forms.pagePath, "a path that starts with /, of letters, digits and _ . ~ / -, with an optional query")
    .optional()
    .describe("A page that answers 200 itself; by default `/`. In `path` mode, the open path; by default `/healthz`."),
  user: word(/^[A-Za-z0-9][\w.@+-]{0,63}$/, "at most 64 letters, digits and . _ @ + -, with no colon")
    .default("probe")
    .describe("The probe account's name. Its password is given at install time."),
  host: hostname.optional().describe("The Host header to send, for a name-based virtual host."),
  timeout: z.int().min(1).max(60).default(3).describe("Seconds that a probe may take."),
});

const app = z.strictObject({
  image: image
    .refine((text) => !/@(?!sha256:)/.test(text), "Its digest must be a sha256 one, as the chart takes no other.")
    .describe("The image, with a tag or a digest."),
  server: z
    .enum(servers)
    .optional()
    .describe(
      "The official image that it is built on, or `external` for one that enforces basic auth itself. Inferred from an official image's name.",
    ),
  cluster: name
    .optional()
    .describe(
      "The cluster that it runs on. With a `terraform` section, Terraform installs it there. Otherwise you run Helm.",
    ),
  namespace: name.optional().describe("Where it is installed. By default, the app's name and the environment."),
  existingSecret: objectName
    .optional()
    .describe("A Secret that you create, with the probe's password under the key `password`."),
  probe: probe.prefault({}).describe("How the kubelet probes it."),
  siteUsers: z
    .strictObject({
      file: absolutePath.optional().describe("An htpasswd file in the image, or on a mounted volume."),
      existingSecret: objectName.optional().describe("A Secret with an htpasswd file under the key `htpasswd`."),
    })
    .optional()
    .describe("Where the site's existing users are. The probe account is put beside them."),
  realm: word(forms.realm, "letters, digits, spaces and _ . , : @ ( ) / + -, starting with a letter or digit")
    .optional()
    .describe("The name in the browser's login prompt. By default, the app's name."),
  port: port.default(8080).describe("The container's port. Apache is moved to it; an `external` server must use it."),
  runAsUser: z
    .int()
    .min(1)
    .max(2_147_483_647)
    .optional()
    .describe("The numeric user and group. By default www-data's in the official images, and 65532 for `external`."),
  replicas: z
    .int()
    .min(1)
    .max(1000)
    .optional()
    .describe("How many pods. By default 2, but 1 for `php-apache`, since PHP keeps sessions in the pod."),
  ingress: z
    .strictObject({
      host: hostname.describe("The site's DNS name."),
      className: objectName.optional().describe("The IngressClass. By default, the cluster's default."),
      tls: z.boolean().default(true).describe("Turn it off only where TLS ends in front of the ingress controller."),
      tlsSecret: objectName.optional().describe("The certificate's Secret. By default, the release's name and `-tls`."),
    })
    .optional()
    .describe("Publishes the site through an Ingress."),
  httpRoute: z
    .strictObject({
      host: hostname.describe("The site's DNS name."),
      gateway: objectName.describe("The Gateway's name."),
      gatewayNamespace: name.optional().describe("The Gateway's namespace. By default, the app's."),
      listener: objectName.optional().describe("The Gateway's HTTPS listener. By default, every listener."),
    })
    .optional()
    .describe("Publishes the site through the Gateway API."),
  values: passThrough.default({}).describe("Any other value of the chart, as its README lists them. Never a secret."),
});

export const probeAuthSchema = byName(app)
  .refine((apps) => Object.keys(apps).length > 0, "It must name at least one app.")
  .describe("Sites behind basic auth. Each gets a Helm chart under charts/.");

export type ProbeAuthSection = z.infer<typeof probeAuthSchema>;
export type AppSettings = z.infer<typeof app>;
