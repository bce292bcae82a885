import type { Interview } from "../../lib/interview/question.ts";
import { name } from "../../lib/topology/fields.ts";
import type { Mapping } from "../../lib/topology/key-path.ts";

function nameFrom(folder: string): string {
  return (
    name.safeParse(
      folder
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, "-")
        .replace(/^[^a-z]+|-$/g, ""),
    ).data ?? "platform"
  );
}

export async function appQuestions(interview: Interview): Promise<void> {
  await interview.ask({
    path: ["name"],
    message: "What is this platform called?",
    why: "It heads the README and starts every Terraform state key.",
    default: nameFrom(interview.folderName),
  });
  const wantsPipeline = await interview.confirm({
    message: "Generate a CI pipeline?",
    why: "It fails a change whose output is stale, or that the real validators reject.",
    default: interview.answer(["ci"]) !== undefined,
  });
  if (!wantsPipeline) return interview.set(["ci"], undefined);
  await interview.ask({
    path: ["ci", "provider"],
    message: "Where does it run?",
    why: "Each has its own file and syntax.",
    default: "github",
  });
  await interview.ask({
    path: ["ci", "install"],
    message: "Where does it install Keelson from?",
    why: "An exact version, a git URL with #ref, or a tarball, so that CI renders the same bytes as you.",
  });
}

/** The clusters that the topology names so far. */
export function knownClusters(interview: Interview): string[] {
  return [...new Set(["clusters", "rke2"].flatMap((key) => Object.keys(interview.answer<Mapping>([key]) ?? {})))];
}

/** For a generator that puts something on a cluster. `apiServerWhy` says why it needs the address, if it does. */
export async function askCluster(interview: Interview, cluster: string, apiServerWhy?: string): Promise<void> {
  if (interview.answer(["rke2", cluster]) === undefined) {
    await interview.ask({
      path: ["clusters", cluster, "provider"],
      message: `Who runs the cluster ${cluster}?`,
      why: "GKE has kube-dns and the Gateway API CRDs already, which changes what is installed.",
    });
  }
  if (apiServerWhy === undefined) return;
  await interview.ask({
    path: ["clusters", cluster, "apiServer"],
    message: `What is the API server address of ${cluster}?`,
    why: apiServerWhy,
  });
}

/** For a generator that runs jobs on Nomad. */
export async function askNomad(interview: Interview): Promise<void> {
  await interview.ask({
    path: ["nomad", "address"],
    message: "What is Nomad's address?",
    why: "Vault fetches Nomad's signing keys there, and Traefik reads its services.",
    optional: true,
  });
  await interview.ask({
    path: ["nomad", "datacenters"],
    message: "Which Nomad datacenters may run the jobs?",
    why: "Separate them with commas; * means any.",
  });
  await interview.ask({
    path: ["nomad", "acl"],
    message: "Does Nomad have ACLs on?",
    why: "Traefik then needs a policy to read the services, and gets one.",
  });
}
