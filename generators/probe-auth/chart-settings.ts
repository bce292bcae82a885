import { servers } from "./image.ts";
import { forms, modes } from "./schema.ts";
import { choice, count, countOrPercent, flag, group, labels, object, objects, text, texts } from "./setting.ts";
import type { Settings } from "./setting.ts";

const timing = (period: number, failures: number): Settings => ({
  initialDelaySeconds: count("Seconds before the first.", 0, 0),
  periodSeconds: count("Seconds from one to the next.", period, 1),
  failureThreshold: count("Failures in a row that count.", failures, 1),
});

const site = (): Settings => ({
  image: group("The site's image.", {
    repository: text("Its name."),
    tag: text("Its tag."),
    digest: text("Its digest, which wins over the tag.", "", /^(sha256:[0-9a-f]{64})?$/),
    pullPolicy: choice("When it is pulled.", ["IfNotPresent", "Always", "Never"]),
  }),
  imagePullSecrets: objects("Secrets for a private registry, each as `{name: ...}`."),
  server: choice(
    "The image's layout: `httpd`, `httpd-alpine`, `php-apache`, or `external` to leave it alone.",
    servers,
  ),
  containerPort: count("Where the server listens. Apache is moved here from port 80.", 8080, 1, 65_535),
  htpasswd: flag("Whether the site is behind basic auth.", true),
  htpasswdCreds: group("The probe account.", {
    user: text("Its name, with no colon.", "probe"),
    password: text("A string of at most 72 bytes. Give it at install time; never commit it."),
  }),
  existingSecret: text("A Secret with the key `password`, in place of `htpasswdCreds.password`."),
  siteUsers: group("The site's own users, who share a password file with the probe account.", {
    file: text("An htpasswd file in the image, or under one of `volumeMounts`.", "", /^(\/[A-Za-z0-9_./@+-]+)?$/),
    existingSecret: text("A Secret with an htpasswd file under the key `htpasswd`."),
    htpasswd: text("The text of an htpasswd file, in place of that Secret. Give it with `--set-file`."),
  }),
  apache: group("Added to the image's own configuration, unless `server` is `external`.", {
    realm: text("The name in the browser's login prompt.", "Restricted", forms.realm),
    confineProbeUser: flag("Lets the probe account GET `probes.path`, and nothing else.", false),
    answerHealthPath: flag("Apache answers `probes.healthPath` itself. Turn it off if the site has that page.", true),
    extraConfig: text("More directives, read last."),
  }),
  enableProbes: flag("Whether the container has probes.", true),
  probesTimeout: count("Seconds that a probe may take. Apache computes a bcrypt hash for every request.", 3, 1),
  probes: group("How the kubelet probes the server.", {
    mode: choice("`exec`, `header`, `path` or `tcp`. The README says what each proves and exposes.", modes),
    path: text(
      "A page that needs a password and answers 200 itself. `helm test` asks for it too.",
      "/",
      forms.pagePath,
    ),
    healthPath: text("The one path that is open in `path` mode.", "/healthz", forms.healthPath),
    host: text("The Host header to send, for a name-based virtual host.", "", /^[A-Za-z0-9.:-]*$/),
    forwardedProto: text("`https` sends X-Forwarded-Proto, for a site that redirects plain HTTP.", "", /^(https)?$/),
    startup: group("Holds the other two back until the server first answers.", timing(5, 24)),
    readiness: group("Stops traffic to the pod.", timing(10, 3)),
    liveness: group("Restarts the container.", {
      ...timing(10, 6),
      authenticate: flag("Whether it logs in too in `exec` mode. A wrong password then restarts every pod.", false),
    }),
  }),
  tests: group("`helm test`.", {
    enabled: flag("Whether the chart has the test.", true),
    image: text("An image with sh and one of curl, bash and wget. By default, the site's."),
  }),
});

const network = (): Settings => ({
  service: group("The Service.", {
    type: choice("Its type.", ["ClusterIP", "NodePort", "LoadBalancer"]),
    port: count("Its port.", 80, 1, 65_535),
    nodePort: count("Its port on the nodes. With 0, Kubernetes chooses.", 0, 0, 65_535),
    annotations: labels("Its annotations."),
  }),
  ingress: group("An Ingress. Basic auth sends the password in the clear, so serve it over TLS.", {
    enabled: flag("Whether there is one.", false),
    className: text("Its IngressClass. By default, the cluster's default."),
    annotations: labels("Its annotations."),
    hosts: objects("Each as `{host, paths: [{path, pathType}]}`. Without `paths`, the whole site."),
    tls: objects("Each as `{secretName, hosts}`."),
  }),
  httpRoute: group("An HTTPRoute of the Gateway API.", {
    enabled: flag("Whether there is one.", false),
    annotations: labels("Its annotations."),
    parentRefs: objects("The Gateways that it attaches to."),
    hostnames: texts("The site's DNS names."),
    rules: objects("Rules, to which the chart adds the backend. Without any, the whole site."),
  }),
  networkPolicy: group("A NetworkPolicy. It does not affect the kubelet's probes.", {
    enabled: flag("Closes every port but the server's.", false),
    from: objects("The peers that may connect. Without any, all may."),
    restrictEgress: flag("Lets nothing out but DNS and `networkPolicy.egress`.", false),
    egress: objects("Egress rules."),
  }),
});

const scheduling = (): Settings => ({
  replicaCount: count("How many pods, unless `autoscaling` is on.", 2, 0),
  strategy: object("How pods are replaced. By default, a new one is ready before an old one goes.", {
    type: "RollingUpdate",
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 },
  }),
  autoscaling: group("A HorizontalPodAutoscaler.", {
    enabled: flag("Whether there is one.", false),
    minReplicas: count("The fewest pods.", 2, 1),
    maxReplicas: count("The most pods.", 6, 1),
    targetCPUUtilizationPercentage: count("The share of the CPU request to aim for, or 0 for none.", 80, 0),
    targetMemoryUtilizationPercentage: count("The same for memory.", 0, 0),
    behavior: object("Its scaling policies."),
  }),
  podDisruptionBudget: group("A PodDisruptionBudget.", {
    enabled: flag("Whether there is one.", true),
    maxUnavailable: countOrPercent("How many pods a drain may take at once.", 1),
    minAvailable: countOrPercent("Unless 0, it is used in place of `maxUnavailable`.", 0),
  }),
  resources: object("The server's requests and limits.", {
    requests: { cpu: "100m", memory: "128Mi" },
    limits: { memory: "512Mi" },
  }),
  helperResources: object("The same for the chart's own small containers.", {
    requests: { cpu: "10m", memory: "16Mi" },
    limits: { memory: "64Mi" },
  }),
  priorityClassName: text("The pods' PriorityClass."),
  nodeSelector: labels("Labels that a node must have."),
  tolerations: objects("Taints that the pods tolerate."),
  affinity: object("Node and pod affinity."),
  topologySpreadConstraints: objects("How pods are spread. One without a `labelSelector` counts this release's.", [
    { maxSkew: 1, topologyKey: "kubernetes.io/hostname", whenUnsatisfiable: "ScheduleAnyway" },
  ]),
});

const pod = (): Settings => ({
  serviceAccount: group("The pods' ServiceAccount.", {
    create: flag("Whether the chart makes it.", true),
    name: text("Its name. By default, that of the other objects."),
    annotations: labels("Its annotations."),
    automount: flag("Whether the pods get its token.", false),
  }),
  podSecurityContext: object("With `securityContext`, it passes Pod Security `restricted`.", {
    runAsNonRoot: true,
    seccompProfile: { type: "RuntimeDefault" },
  }),
  securityContext: object("For the server and the chart's own containers.", {
    allowPrivilegeEscalation: false,
    readOnlyRootFilesystem: true,
    capabilities: { drop: ["ALL"] },
  }),
  writablePaths: texts("Folders that get an empty, writable volume, besides those that Apache needs."),
  command: texts("Replaces the image's entrypoint."),
  args: texts("Replaces the image's command."),
  env: objects("The server's environment."),
  envFrom: objects("ConfigMaps and Secrets to add to it."),
  volumes: objects("More volumes."),
  volumeMounts: objects("Where the server mounts them."),
  lifecycle: object("The server's hooks. A pause before it stops lets traffic move to other pods."),
  terminationGracePeriodSeconds: count("Seconds that a pod has to stop.", 30, 0),
  initContainers: objects("Init containers, which run before the chart's own."),
  extraContainers: objects("More containers."),
});

const metadata = (): Settings => ({
  nameOverride: text("Replaces the chart's name in labels and names."),
  fullnameOverride: text("Replaces the name of every object."),
  commonLabels: labels("Labels for every object."),
  deploymentAnnotations: labels("Annotations for the Deployment."),
  podLabels: labels("Labels for the pods."),
  podAnnotations: labels("Annotations for the pods."),
  extraObjects: objects("More manifests, such as a ServiceMonitor or a Certificate. They may hold templates."),
  chartHash: text("No template reads it. Terraform sets it to a hash of the chart, so that an edit is an upgrade."),
  global: object("Helm sets it in a subchart. No template reads it."),
});

let settings: Settings | undefined;

/** Every value of the chart, in the order of values.yaml. */
export function chartSettings(): Settings {
  return (settings ??= { ...site(), ...network(), ...scheduling(), ...pod(), ...metadata() });
}
