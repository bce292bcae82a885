import type { FilesContext } from "../../lib/generator.ts";
import { Commented, commented, silenced } from "../../lib/render/commented.ts";
import type { OutputFile } from "../../lib/render/output-file.ts";
import type { Renderer } from "../../lib/render/renderer.ts";
import { yamlText } from "../../lib/render/yaml.ts";
import { fixComment } from "../../lib/rules/rule.ts";
import type { Rule } from "../../lib/rules/rule.ts";
import { isMapping, valueAt } from "../../lib/topology/key-path.ts";
import { hostAndPort } from "../../lib/topology/networks.ts";
import { consulSteps } from "./commands.ts";
import type { Entry } from "./config-entries.ts";
import { setting } from "./model.ts";
import type { ConsulModel, Datacenter } from "./model.ts";
import { rules } from "./rules.ts";
import { needsAnonymous, scriptsOf, scriptView } from "./scripts.ts";
import { kubectl } from "./sites.ts";
import { faultsOf } from "./value-checks.ts";
import { needsPrivilege, workloadFiles } from "./workloads.ts";

/** Puts lint's silencing comment on the key at `path`, which must exist. */
function silencedAt(data: unknown, path: readonly string[], rule: Rule): unknown {
  if (data instanceof Commented) return new Commented(data.comment, silencedAt(data.value, path, rule));
  const [key, ...rest] = path;
  if (key === undefined || !isMapping(data)) return silenced(rule, data);
  return { ...data, [key]: silencedAt(data[key], rest, rule) };
}

function valuesFile({ section }: ConsulModel, datacenter: Datacenter, { render, allows }: FilesContext): OutputFile {
  let values: unknown = datacenter.values;
  const allowed = Object.values<Rule>(rules).some(allows)
    ? faultsOf(section, datacenter).filter((fault) => allows(fault.rule))
    : [];
  for (const { path, rule } of allowed) {
    const written = path.filter((_, index) => valueAt(datacenter.plainValues, path.slice(0, index + 1)) !== undefined);
    values = silencedAt(values, written, rule);
  }
  const role = datacenter.role === "standalone" ? "" : `${datacenter.role} `;
  const header = `The ${role}datacenter ${datacenter.name}, for HashiCorp's consul chart ${section.chartVersion}.`;
  return render.yaml(datacenter.valuesFile, values, { header, spaced: true });
}

function chartFiles(
  folder: string | undefined,
  description: string,
  entries: readonly Entry[] | Commented,
  render: Renderer,
): OutputFile[] {
  if (folder === undefined) return [];
  const chart = { apiVersion: "v2", name: `consul-${folder.split("/").at(-1)}`, description, version: "1.0.0" };
  const chartHash = commented("Terraform sets this to a hash of the chart's files, so that an edit is an upgrade.", "");
  return [
    render.yaml(`${folder}/Chart.yaml`, chart),
    render.yaml(`${folder}/values.yaml`, { chartHash, entries }, { spaced: true }),
    ...render.folder(folder, "consul/chart"),
  ];
}

/** RKE2 rewrites CoreDNS's ConfigMap from its chart, so the zone goes in as that chart's values. */
function coreDnsFile(
  { section }: ConsulModel,
  { name, rke2, dnsClusterIp }: Datacenter,
  render: Renderer,
): OutputFile[] {
  if (rke2 === undefined || dnsClusterIp === undefined) return [];
  const contents = `${section.domain}:53 {\n    errors\n    cache 30\n    forward . ${dnsClusterIp}\n}\n`;
  const values = {
    extraConfig: { import: { parameters: "/etc/coredns/consul.server" } },
    zoneFiles: [{ filename: "consul.server", domain: section.domain, contents }],
  };
  const config = {
    apiVersion: "helm.cattle.io/v1",
    kind: "HelmChartConfig",
    metadata: { name: "rke2-coredns", namespace: "kube-system", labels: { "app.kubernetes.io/part-of": "consul" } },
    spec: { valuesContent: yamlText(values) },
  };
  const header = `Sends queries for .${section.domain} to dns.clusterIP in values.yaml. stub-dns.sh applies it.`;
  return [render.yaml(`consul/${name}/rke2-coredns.yaml`, config, { header })];
}

function datacenterFiles(model: ConsulModel, datacenter: Datacenter, context: FilesContext): OutputFile[] {
  const { name, role, entries } = datacenter;
  const { render } = context;
  const owned = role === "primary" ? commented(fixComment(rules.entryOwner), entries) : entries;
  return [
    valuesFile(model, datacenter, context),
    ...chartFiles(datacenter.configChart, `Consul's config entries in ${name}`, owned, render),
    ...chartFiles(datacenter.acceptorChart, `The peerings that ${name} accepts`, datacenter.acceptors, render),
    ...chartFiles(datacenter.dialerChart, `The peerings that ${name} dials`, datacenter.dialers, render),
    ...workloadFiles(datacenter, model.section.mode, render),
    ...coreDnsFile(model, datacenter, render),
  ];
}

function readmeView(model: ConsulModel, hasTerraform: boolean): object {
  const { section, datacenters } = model;
  const has = (test: (datacenter: Datacenter) => unknown): boolean => datacenters.some(test);
  const [first] = datacenters;
  const steps = consulSteps(model, hasTerraform);
  return {
    ...section,
    hasTerraform,
    datacenters: datacenters.map((datacenter) => {
      const { name, role, context, gateway } = datacenter;
      const address =
        gateway &&
        (gateway.host === undefined
          ? `Its Service's address, port ${gateway.port}`
          : hostAndPort(gateway.host, gateway.port));
      return {
        name,
        isPrimary: role === "primary",
        context,
        servers: setting(datacenter, "server.replicas"),
        gateway: address ?? "None",
      };
    }),
    hasConfig: has((each) => each.configChart),
    hasAcceptors: has((each) => each.acceptorChart),
    hasDialers: has((each) => each.dialerChart),
    hasServices: has((each) => each.workloads.length > 0),
    hasPatches: Object.values(section.services).some((service) => service.image === undefined),
    hasCoreDns: section.dns && has((each) => each.rke2),
    lowersPodSecurity: has((each) => each.workloads.length > 0 && needsPrivilege(each)),
    needsAnonymous: needsAnonymous(model),
    scripts: scriptsOf(model, hasTerraform),
    preparation: steps.filter(({ stage }) => stage === "prepare"),
    steps: steps.filter(({ stage }) => stage !== "prepare"),
    uiCommand:
      first && `${kubectl(first)} --namespace ${section.namespace} port-forward service/${section.name}-ui 8501:443`,
  };
}

export function consulFiles(model: ConsulModel, context: FilesContext): OutputFile[] {
  const { render, models } = context;
  const hasTerraform = models.terraform !== undefined;
  const view = scriptView(model);
  return [
    render.file("consul/README.md", "consul/README.md.hbs", readmeView(model, hasTerraform)),
    ...scriptsOf(model, hasTerraform).map(({ name }) => render.file(`consul/${name}`, `consul/${name}.hbs`, view)),
    ...model.datacenters.flatMap((datacenter) => datacenterFiles(model, datacenter, context)),
  ];
}
