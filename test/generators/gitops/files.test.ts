import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { toolkit } from "../../support/toolkit.ts";
import { generate } from "../../../lib/commands/generate.ts";
import { yamlText } from "../../../lib/render/yaml.ts";
import { example, folderWith } from "../../support/folders.ts";
import { changeWarnings, expectWellFormed, refusalOf, render, ruleIds, textsOf } from "../../support/render.ts";
import { objectsFor, objectsIn } from "./delivery.ts";
import { tools, topology } from "./topologies.ts";

const store = { secretStore: "vault" };
const named = (objects, kind, name) => objects.find((each) => each.kind === kind && each.metadata.name === name);

describe.each(tools)("under %s", (tool) => {
  it("renders the starter well formed, with no warning", async () => {
    const output = await render(example("gitops"), [`gitops.tool=${tool}`]);
    expect(output.warnings).toEqual([]);
    await expectWellFormed({ ...output, files: output.files.filter(({ path }) => /gitops\/|kustom/.test(path)) });
    const commands = output.declared.steps.flatMap((step) => step.commands).join("\n");
    expect(commands + output.text("consul/README.md")).not.toMatch(/helm (upgrade|repo)|Terraform|filename consul\//);
    expect(commands).toContain("secret generic site-probe");
    expect(commands.includes("helm test")).toBe(tool === "flux");
  });

  it("copies secrets with a script only where there is no store", async () => {
    const scripts = (texts) =>
      Object.keys(texts).filter((path) => /secrets?\.(sh|yaml)$/.test(path) && !path.startsWith("charts"));
    expect(scripts(await textsOf(topology(tool, "pre-shared")))).toEqual([
      "consul/create-secret.sh",
      "consul/copy-secret.sh",
      "gitops/copy-secrets.sh",
    ]);
    expect(scripts(await textsOf(topology(tool, "pre-shared", store)))).toEqual(
      ["east", "west-1", "north"].map((cluster) => `gitops/${cluster}/external-secrets.yaml`),
    );
  });

  it.each(["federation", "peering"])("pulls only what another cluster pushes: %s", async (mesh) => {
    const texts = await textsOf(topology(tool, mesh, store));
    const objects = ["east", "west-1", "north"].flatMap((cluster) => objectsFor(texts, cluster));
    const keys = (kind, keyOf) =>
      new Set(objects.filter((each) => each.kind === kind).flatMap(({ spec }) => spec.data.map(keyOf)));
    const pulled = keys("ExternalSecret", ({ remoteRef: to }) => `${to.key} ${to.property}`);
    expect(pulled).toEqual(keys("PushSecret", ({ match: { remoteRef: to } }) => `${to.remoteKey} ${to.property}`));
    expect(pulled.size).toBe(mesh === "peering" ? 3 : 4);
  });

  it("counts each environment's paths from the top of the repository", async () => {
    const environments = { prod: { topology: "prod.yaml", out: "envs/prod" } };
    const settings = { name: "acme", ...topology(tool, "single", { path: "infra/" }), environment: "prod" };
    const top = folderWith({
      ".git/HEAD": "",
      "infra/.yo-rc.json": JSON.stringify({ "generator-keelson": { environments } }),
      "infra/prod.yaml": yamlText(settings),
    });
    expect((await generate(toolkit, join(top, "infra"), {})).findings).toEqual([]);
    const read = (file) => readFileSync(join(top, "infra/envs/prod/gitops/east", file), "utf8");
    expect(read("bootstrap.yaml")).toMatch(/name: acme-prod\n[^]*path: "?(\.\/)?infra\/envs\/prod\/gitops\/east"?\n/);
    expect(read("release-my-site.yaml")).toMatch(/[ /]infra\/envs\/prod\/charts\/my-site"?\n/);
  });
});

it("chains Flux's releases, and holds the services until the config entries are Synced", async () => {
  const objects = objectsFor(await textsOf(topology("flux")), "east");
  const spec = (name) => named(objects, "HelmRelease", `acme-${name}`).spec;
  expect(["consul", "consul-config", "consul-acceptors", "my-site"].map((name) => spec(name).dependsOn)).toEqual([
    undefined,
    [{ name: "acme-consul" }],
    [{ name: "acme-consul-config" }],
    undefined,
  ]);
  expect(spec("consul-config").healthCheckExprs.map(({ kind }) => kind)).toContain("Mesh");
  expect(named(objects, "Kustomization", "acme-services").spec.dependsOn).toEqual([{ name: "acme" }]);
  expect(named(objects, "Kustomization", "acme").spec.healthChecks).toMatchObject([{ name: "acme-consul-config" }]);
});

it("gives Argo CD waves in which no cluster waits for a token before it has offered its own", async () => {
  const texts = await textsOf(topology("argocd", "peering", store));
  const waves = objectsFor(texts, "north").map(({ kind, metadata: { name, labels, annotations } }) =>
    [annotations["argocd.argoproj.io/sync-wave"], kind, name, labels?.["blocks-later-waves"] ?? ""].join(" ").trim(),
  );
  expect(waves.toSorted()).toEqual([
    "-2 Namespace consul",
    "0 Application acme-consul true",
    "2 Application acme-consul-config true",
    "4 Application acme-consul-acceptors true",
    "5 ExternalSecret peering-east-to-north",
    "5 PushSecret peering-north-to-west-1",
    "6 Application acme-consul-dialers",
  ]);
  const [{ data }] = objectsIn(texts["gitops/argocd-cm.yaml"]);
  expect(data["resource.customizations.health.argoproj.io_Application"]).toContain("blocks-later-waves");
});

it("never lets Argo CD prune Consul", async () => {
  const { metadata, spec } = named(objectsFor(await textsOf(topology("argocd")), "east"), "Application", "acme-consul");
  expect([metadata.finalizers, spec.syncPolicy.automated.prune]).toEqual([undefined, undefined]);
  expect(metadata.annotations["argocd.argoproj.io/sync-options"]).toBe("Prune=false,Delete=false");
});

it("writes an SSH address and an OCI mirror as each tool wants them", async () => {
  const settings = { repository: "git@host:a/b.git", credentialsSecret: "key", consulRepository: "oci://host/charts/" };
  const [flux, argocd] = await Promise.all(tools.map((tool) => textsOf(topology(tool, "single", settings))));
  expect(objectsFor(flux, "east").flatMap(({ spec }) => spec?.url ?? [])).toEqual([
    "ssh://git@host/a/b.git",
    "oci://host/charts",
  ]);
  const { sources } = named(objectsFor(argocd, "east"), "Application", "acme-consul").spec;
  expect(sources.map(({ repoURL }) => repoURL)).toEqual(["host/charts", "git@host:a/b.git"]);
});

const single = (gitops) => topology("flux", "single", gitops);
const withApp = (name, app) => ({
  ...single(),
  probeAuth: { [name]: { image: "httpd:2.4.68", cluster: "east", ...app } },
});

it.each([
  ["Terraform as well", { ...single(), terraform: {} }, "gitops/two-deliverers"],
  [
    "nothing to deliver",
    { ...withApp("site", { cluster: undefined }), consul: undefined },
    "gitops/nothing-to-deliver",
  ],
  ["header-mode probes", withApp("site", { probe: { mode: "header" } }), "probe-auth/header-secret"],
  ["an app named like the services", withApp("services"), "topology/invalid"],
  ["a name too long for a label", { ...withApp("a".repeat(40)), name: "b".repeat(30) }, "topology/invalid"],
  ["SSH without a key", single({ repository: "ssh://git@host/a.git" }), "topology/missing"],
  ["a path outside the repository", single({ path: "a/../.." }), "topology/invalid"],
])("refuses %s", async (_, described, rule) => {
  expect(ruleIds(await refusalOf(described))).toEqual([expect.stringContaining(rule)]);
});

it("refuses a token in the repository's address, and does not repeat it", async () => {
  const findings = await refusalOf(single({ repository: "https://ghp_hunter2@host/a.git" }));
  expect(findings).toMatchObject([{ path: "gitops.repository" }]);
  expect(JSON.stringify(findings)).not.toContain("hunter2");
});

it("lets Terraform stay as the backend of salt-gce", async () => {
  const saltGce = { project: "demo-project", zone: "europe-west1-b", minions: { web: {} } };
  const terraform = { install: false, backend: { type: "gcs", config: { bucket: "state" } } };
  const texts = await textsOf({ ...single(), saltGce, terraform });
  const withBackend = Object.keys(texts).filter((path) => texts[path].includes('backend "gcs"'));
  expect(withBackend).toEqual([expect.stringMatching(/^salt-gce\/terraform\//)]);
});

it("warns of a project in a subfolder that the path does not name", async () => {
  const top = folderWith({ ".git/HEAD": "", "infra/keelson.yaml": yamlText({ name: "acme", ...single() }) });
  const { findings } = await generate(toolkit, join(top, "infra"), { dryRun: true });
  expect(findings).toMatchObject([{ rule: "gitops/wrong-path", fix: "Set it to infra." }]);
});

it("warns of another tool, and of upgrading several datacenters at once", async () => {
  const now = topology("flux");
  const older = { ...now, consul: { ...now.consul, chartVersion: "2.0.2" } };
  const datacenters = { ...now.consul.datacenters, east: { ...now.consul.datacenters.east, chartVersion: "2.0.3" } };
  const ours = async (before, after) =>
    ruleIds(await changeWarnings(before, after)).filter((id) => id.startsWith("gitops"));
  expect(await ours(now, topology("argocd"))).toEqual(["gitops/handover"]);
  expect(await ours(older, now)).toEqual(["gitops/upgrade-at-once"]);
  expect(await ours(older, { ...older, consul: { ...older.consul, datacenters } })).toEqual([]);
});
