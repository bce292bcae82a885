import type { Generator } from "../generator.ts";
import type { LazyToolkit } from "../toolkit.ts";
import type { SettingsFile } from "../topology/layer.ts";
import { topologySchema } from "../topology/schema.ts";

/** These can name a section or a rule of any generator. */
const reachingFurther = new Set(["extends", "allow"]);

/** Those whose sections the topologies have. A misspelt section needs them all, to be told its real name. */
export async function neededGenerators(
  sources: readonly SettingsFile[],
  toolkit: LazyToolkit,
): Promise<readonly Generator[]> {
  const keys = sources.flatMap(({ data }) => Object.keys(data));
  const generators = await toolkit.generatorsFor(keys);
  const { shape } = topologySchema(generators);
  const areEnough = keys.every((key) => Object.hasOwn(shape, key) && !reachingFurther.has(key));
  return areEnough ? generators : toolkit.generatorsFor();
}
