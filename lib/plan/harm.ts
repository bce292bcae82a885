import { Refusal } from "../errors.ts";
import { modelKey } from "../generator.ts";
import type { Generator } from "../generator.ts";
import { buildModels } from "../models/build.ts";
import type { Environment } from "../project/environment.ts";
import type { Report } from "../models/models.ts";
import { rulesOf } from "../rules/catalogue.ts";
import { reportChanges } from "../rules/runner.ts";
import { finding } from "../rules/finding.ts";
import type { Finding } from "../rules/finding.ts";
import { yamlData } from "../formats/yaml.ts";
import { layerOf, parseSource } from "../topology/layer.ts";
import { topologySchema } from "../topology/schema.ts";
import { checkTopology } from "../topology/topology.ts";
import { movedVersions } from "./moved-versions.ts";
import { statePaths } from "./state.ts";

interface Earlier {
  readonly data: unknown;
  readonly models: ReadonlyMap<Generator, unknown>;
}

function readEarlier(text: string, generators: readonly Generator[]): Earlier {
  try {
    const [source, schema] = [parseSource(text, statePaths.topology), topologySchema(generators)];
    const { active } = buildModels(checkTopology([layerOf(source, schema)], schema, generators), generators);
    return { data: source.data, models: active };
  } catch (error) {
    // A damaged record costs the warnings and nothing else.
    if (error instanceof Refusal) return { data: yamlData(text)[0], models: new Map() };
    throw error;
  }
}

/** Warnings about differences from the last generated topology that would harm what is running. */
export function harmfulChanges(
  earlierText: string,
  { modelled, topology }: Environment,
  generators: readonly Generator[],
): Finding[] {
  const findings: Finding[] = [];
  const report: Report = (rule, path, message, detail) =>
    void findings.push(finding(rule, topology.place(path), message, { ...detail, severity: "warning" }));
  const earlier = readEarlier(earlierText, generators);
  for (const [generator, before] of earlier.models) {
    const after = modelled.active.get(generator);
    if (after !== undefined) reportChanges(rulesOf(generators), modelKey(generator), before, after, report);
  }
  return [...findings, ...movedVersions(earlier.data, topology)];
}
