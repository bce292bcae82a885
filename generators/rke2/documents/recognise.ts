import { posix } from "node:path";
import { isMapping } from "../../../lib/formats/key-path.ts";
import type { FoundFile } from "../../../lib/lint/found-file.ts";
import { groupBy } from "../../../lib/models/group-by.ts";
import type { FoundDocument } from "../../../lib/rules/document.ts";
import { authFileDocument } from "./auth-file/recognise.ts";
import { chartConfig, replacesKubeProxy } from "./chart-config/kind.ts";
import type { ChartConfig } from "./chart-config/kind.ts";
import { chartConfigsAmong } from "./chart-config/recognise.ts";
import { cloudInitContents, isCloudInit } from "./cloud-init.ts";
import { configsAmong } from "./config/find.ts";
import { listOf } from "./config/keys.ts";
import { apiServerFlag } from "./config/kind.ts";
import { mergedConfigs } from "./config/merge.ts";
import { peersOf } from "./config/peers.ts";
import { configDocument } from "./config/recognise.ts";
import { isAuthFileData } from "./embedded.ts";
import type { Contents, FoundYaml } from "./embedded.ts";
import { registriesAmong } from "./registries/recognise.ts";
import { isInstallScript, scriptContents } from "./script/recognise.ts";

async function contentsOf(file: FoundFile): Promise<Contents[]> {
  if (isInstallScript(file)) return [await scriptContents(file)];
  if (file.format !== "yaml") return [];
  const plain = file.trees.flatMap((tree) =>
    isMapping(tree.data) && !isCloudInit(tree) ? [{ tree, values: tree.data }] : [],
  );
  return [
    ...(await Promise.all(file.trees.filter(isCloudInit).map(cloudInitContents))),
    {
      documents: [...registriesAmong(plain), ...chartConfigsAmong(plain)],
      configs: configsAmong(plain, file.source),
      authFiles: plain.filter(isAuthFileData),
    },
  ];
}

/** Undefined unless all agree. */
function agreed<Value>(values: readonly Value[]): Value | undefined {
  return new Set(values).size === 1 ? values[0] : undefined;
}

const ciliumValuesIn = ({ kind, data }: FoundDocument): ChartConfig["values"][] =>
  kind === chartConfig && (data as ChartConfig).chart === "rke2-cilium" ? [(data as ChartConfig).values] : [];

export async function* recognise(files: readonly FoundFile[]): AsyncIterable<FoundDocument> {
  const contents: Omit<Contents, "documents">[] = [];
  const cilium: ChartConfig["values"][] = [];
  // One file at a time, since a parsed script is many times the size of its text.
  for (const file of files) {
    for (const { documents, ...rest } of await contentsOf(file)) {
      yield* documents;
      cilium.push(...documents.flatMap(ciliumValuesIn));
      contents.push(rest);
    }
  }
  const authFiles = contents.flatMap((each) => each.authFiles);
  const byFile = groupBy(authFiles, ({ tree }) => tree.file);
  const byName = groupBy(authFiles, ({ tree }) => posix.basename(tree.file.path));
  const domains = new Map<FoundYaml, Set<string>>(authFiles.map((each) => [each, new Set()]));

  // They may be several clusters', so one that replaces kube-proxy is taken to be the one that applies.
  const ciliumValues = cilium.find(replacesKubeProxy) ?? cilium[0];

  const merges = mergedConfigs(contents.flatMap((each) => each.configs));
  const peers = peersOf(merges);
  const configs = [...merges].map(([config, merged]) => {
    const path = apiServerFlag(merged, "authentication-config");
    const read = path === undefined ? [] : (byFile.get(config.tree.file) ?? byName.get(posix.basename(path)) ?? []);
    for (const each of read) domains.get(each)?.add(listOf(merged["cluster-domain"])[0] ?? "cluster.local");
    const hasAnonymousBlock = agreed(read.map(({ values }) => "anonymous" in values));
    return configDocument(config, merged, { hasAnonymousBlock, ciliumValues, ...peers.get(config) });
  });
  yield* configs;
  yield* [...domains].map(([found, domain]) => authFileDocument(found, agreed([...domain])));
}
