import { dirname, join } from "node:path/posix";
import { isDeepStrictEqual } from "node:util";
import { isJson } from "../../../../lib/formats/json.ts";
import { isMapping, valueAt } from "../../../../lib/formats/key-path.ts";
import type { Tree } from "../../../../lib/formats/tree.ts";
import type { FoundFile } from "../../../../lib/lint/found-file.ts";
import { foundIn } from "../../../../lib/rules/document.ts";
import type { Fault, FoundDocument } from "../../../../lib/rules/document.ts";
import { valueRules } from "../../rules/values.ts";
import { chartSettings } from "./chart-settings.ts";
import { AppValues, appValues } from "./kind.ts";
import { jsonSchemaOf } from "./setting.ts";

/** No other chart has all of these, and neither does a file that only overrides a few values. */
const ownKeys = ["htpasswdCreds", "siteUsers", "apache", "probes", "chartHash"];

function hasOwnSchema({ file }: Tree, files: readonly FoundFile[]): boolean {
  const path = join(dirname(file.path), "values.schema.json");
  const text = files.find(({ source }) => source.path === path)?.source.text ?? "";
  const schema: unknown = isJson(text) ? JSON.parse(text) : undefined;
  // Through JSON, which drops what is undefined.
  const own: unknown = JSON.parse(JSON.stringify(jsonSchemaOf(chartSettings()).properties));
  return isDeepStrictEqual(valueAt(schema, ["properties"]), own);
}

export function recogniseValues(tree: Tree, files: readonly FoundFile[]): FoundDocument<AppValues>[] {
  const { data } = tree;
  if (!isMapping(data) || !ownKeys.every((key) => key in data)) return [];
  let isUnchanged: boolean | undefined;
  // A team may have given its chart more values.
  const weigh = (fault: Fault): Fault =>
    fault.rule.id !== valueRules.values.id || (isUnchanged ??= hasOwnSchema(tree, files))
      ? fault
      : {
          ...fault,
          severity: "warning",
          mend: undefined,
          message: `${fault.message} That assumes the chart as Keelson generates it.`,
        };
  return [{ kind: appValues, data: new AppValues(data), ...foundIn(tree), weigh }];
}
