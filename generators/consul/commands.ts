import type { Step } from "../../lib/models/declaration.ts";
import { shellWord } from "../../lib/render/quote/shell.ts";
import type { ConsulModel, Datacenter } from "./model.ts";
import { addOnsOf } from "./prerequisites.ts";
import { kubectl } from "./sites.ts";
import { patchFile, servicesFolder } from "./workloads.ts";

const chartRepository = "https://helm.releases.hashicorp.com";

/** A step of the deploy order, with the paragraph that consul/README.md puts before its commands. */
export interface ExplainedStep extends Omit<Step, "readme"> {
  readonly note: string;
}

function release(
  { section }: ConsulModel,
  { context }: Datacenter,
  name: string,
  chart: string,
  ...flags: string[]
): string {
  const target = `--kube-context ${shellWord(context)} --namespace ${section.namespace}`;
  return [`helm upgrade --install ${name} ${chart} ${target}`, ...flags].join(" \\\n  ");
}

/** The local charts of one kind, each as a release named after its folder. */
function localReleases(model: ConsulModel, kind: "configChart" | "acceptorChart" | "dialerChart"): string[] {
  return model.datacenters.flatMap((datacenter) => {
    const chart = datacenter[kind];
    if (chart === undefined) return [];
    return [release(model, datacenter, `${model.section.name}-${chart.split("/").at(-1)}`, `./${chart}`)];
  });
}

function namespaceCommands({ section: { namespace }, datacenters }: ConsulModel): string[] {
  return datacenters.flatMap((datacenter) => [
    `${kubectl(datacenter)} create namespace ${namespace}`,
    ...Object.entries(datacenter.namespaceLabels).map(
      ([key, value]) => `${kubectl(datacenter)} label namespace ${namespace} ${key}=${value}`,
    ),
  ]);
}

function installCommands(model: ConsulModel): string[] {
  const { name, chartVersion, federation } = model.rollout;
  return model.datacenters.flatMap((datacenter) => [
    ...(datacenter.role === "primary" && federation?.source === "pre-shared" ? ["consul/create-secret.sh"] : []),
    ...(datacenter.role === "secondary"
      ? [`consul/copy-secret.sh ${federation?.secret} ${federation?.primary} ${datacenter.name}`]
      : []),
    release(
      model,
      datacenter,
      name,
      "hashicorp/consul",
      `--version ${chartVersion} --values ${datacenter.valuesFile} --wait --timeout 15m`,
    ),
  ]);
}

function peeringCommands(model: ConsulModel): string[] {
  const { namespace, peerings } = model.rollout;
  const accepting = model.datacenters.filter((datacenter) => datacenter.acceptorChart !== undefined);
  return [
    ...accepting.map(
      (each) =>
        `${kubectl(each)} --namespace ${namespace} wait --for=condition=Synced meshes.consul.hashicorp.com/mesh`,
    ),
    ...localReleases(model, "acceptorChart"),
    ...peerings.map(({ secret, acceptor, dialer }) => `consul/copy-secret.sh ${secret} ${acceptor} ${dialer}`),
    ...localReleases(model, "dialerChart"),
  ];
}

/** What Terraform does, where the topology has it. */
function helmSteps(model: ConsulModel): ExplainedStep[] {
  const { federation } = model.rollout;
  const recordNote = model.datacenters.some(({ gateway }) => gateway?.host !== undefined)
    ? " Before going on from a datacenter, see that its gateways' address in the table above leads to their Service."
    : "";
  const secretNote =
    federation === undefined
      ? ""
      : ` The Secret \`${federation.secret}\` holds the CA's key and a token that can change ACLs, so it goes from cluster to cluster and is never saved.`;
  return [
    {
      stage: "prepare",
      title: "Create Consul's namespace",
      note: "This is needed only once.",
      commands: namespaceCommands(model),
    },
    {
      stage: "install",
      title: "Install Consul",
      note: `Keep this order, and let each command finish. The same commands upgrade it.${recordNote}${secretNote}`,
      // With --repo, some versions of Helm would take the folder consul/ for the chart.
      commands: [`helm repo add hashicorp ${chartRepository} --force-update`, ...installCommands(model)],
    },
    {
      stage: "install",
      title: "Install Consul's config entries",
      note: "These are refused until the injector is running, which `--wait` above saw to.",
      commands: localReleases(model, "configChart"),
    },
    {
      stage: "install",
      title: "Peer the datacenters",
      note: "Each acceptor makes a token, which its dialer uses once.",
      commands: peeringCommands(model),
    },
  ];
}

/** An RKE2 cluster is new, so what other clusters have beforehand is installed on it between bring-up and Consul. */
function addOnStep(model: ConsulModel, datacenter: Datacenter): ExplainedStep {
  const addOns = addOnsOf(model, datacenter);
  const names = addOns.map(({ name }) => name).join(", ");
  return {
    stage: "prepare",
    title: `Install ${names.replace(/, ([^,]*)$/, " and $1")} on \`${datacenter.cluster.name}\`, then check`,
    note: "RKE2 does not come with what Consul needs here, and nor do these files. Install your own choice before Consul.",
    commands: addOns.map(({ check }) => check),
  };
}

function serviceCommands(datacenter: Datacenter): string[] {
  if (datacenter.workloads.length === 0) return [];
  const patched = datacenter.workloads.filter((workload) => workload.section.image === undefined);
  return [
    `${kubectl(datacenter)} apply --filename ${servicesFolder(datacenter)}`,
    ...patched.map(
      (each) =>
        `${kubectl(datacenter)} --namespace ${each.namespace} patch deployment ${each.name} \\\n  --patch-file ${patchFile(each)}`,
    ),
  ];
}

export function consulSteps(model: ConsulModel, hasTerraform: boolean): ExplainedStep[] {
  const { dns, domain, services } = model.section;
  const patchNote = Object.values(services).some((service) => service.image === undefined)
    ? " A service with no `image` in the topology is yours to deploy, under its own name, before its patch. To keep the patch, merge it into your manifest."
    : "";
  const steps: ExplainedStep[] = [
    ...model.datacenters.filter(({ rke2 }) => rke2 !== undefined).map((each) => addOnStep(model, each)),
    ...(hasTerraform ? [] : helmSteps(model)),
    {
      stage: "configure",
      title: `Send DNS queries for .${domain} to Consul`,
      note: "This changes each cluster's own DNS configuration, and keeps what is there. Add `--dry-run` to see the change first.",
      commands: dns ? ["consul/stub-dns.sh"] : [],
    },
    {
      stage: "configure",
      title: "Put the services in the mesh",
      note: `A pod gets its sidecar when it is created, so this comes after Consul.${patchNote}`,
      commands: model.datacenters.flatMap(serviceCommands),
    },
    {
      stage: "confirm",
      title: "See that Consul works",
      note: "Each prints a line for every check, and exits 1 if one fails.",
      commands: ["consul/acl.sh check", "consul/smoke-test.sh"],
    },
  ];
  return steps.filter((step) => step.commands.length > 0);
}
