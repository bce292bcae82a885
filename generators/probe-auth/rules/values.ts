import { formatPath, valueAt } from "../../../lib/formats/key-path.ts";
import type { KeyPath } from "../../../lib/formats/key-path.ts";
import type { KnownKey } from "../../../lib/rules/keys.ts";
import { suggestion } from "../../../lib/rules/nearest.ts";
import { defineRule, inDocument } from "../../../lib/rules/rule.ts";
import type { Flag } from "../../../lib/rules/rule.ts";
import { secretsIn } from "../../../lib/rules/secrets.ts";
import { topologyRules } from "../../../lib/rules/topology-rules.ts";
import { modelledValues } from "../documents/values/build.ts";
import { chartKeys, eachItem } from "../documents/values/keys.ts";
import { appValues } from "../documents/values/kind.ts";
import type { AppValues } from "../documents/values/kind.ts";
import { inApps } from "./each-app.ts";

/** What Helm would refuse, by the chart's schema. */
function judgeKeys({ written }: AppValues, flag: Flag): void {
  if (Object.keys(written).length === 0) return;
  const { known, unknown } = chartKeys().check(written);
  const judgeType = (key: KnownKey, value: unknown, path: KeyPath): void => {
    const [expected, item] = [chartKeys().expected(key, value), key.children.get(eachItem)];
    if (expected !== undefined) flag(path, `${formatPath(path)} must be ${expected}.`);
    else if (item && Array.isArray(value)) value.forEach((each, index) => judgeType(item, each, [...path, index]));
  };
  for (const { key, value, path } of known) judgeType(key, value, path);
  for (const each of unknown) {
    const { path, siblings } = each;
    const key = String(path.at(-1));
    const others = siblings.map(({ name }) => name.slice(name.lastIndexOf(".") + 1));
    flag(path, `The chart has no value "${key}".`, { fix: suggestion(key, others), ...chartKeys().correction(each) });
  }
}

/** What the chart's templates would fail on. */
function judgeNeeds(values: AppValues, flag: Flag): void {
  if (values.at("ingress", "enabled") && !values.at("ingress", "hosts", 0))
    flag(["ingress"], "An Ingress needs an entry in hosts.");
  if (values.at("httpRoute", "enabled") && !values.at("httpRoute", "parentRefs", 0))
    flag(["httpRoute"], "An HTTPRoute needs a Gateway in parentRefs.");
  const scaling = (key: string): unknown => values.at("autoscaling", key);
  if (!scaling("enabled")) return;
  if (Number(scaling("minReplicas")) > Number(scaling("maxReplicas")))
    flag(["autoscaling"], "minReplicas is above maxReplicas.");
  if (!scaling("targetCPUUtilizationPercentage") && !scaling("targetMemoryUtilizationPercentage"))
    flag(["autoscaling"], "The autoscaler needs a CPU or a memory target.");
}

const secretValues = /^(htpasswdCreds\.password|siteUsers\.htpasswd)$/;
const secretData = /^extraObjects\.(data|stringData)(\.|$)/;

function judgeSecrets({ written: { extraObjects, ...others } }: AppValues, flag: Flag): void {
  for (const { path, message } of secretsIn(others, { keys: secretValues })) {
    const key = path[0] === "htpasswdCreds" ? "existingSecret" : path[0] === "siteUsers" && "siteUsers.existingSecret";
    flag(path, message, {
      fix: key ? `Remove it. Give it at install time, or name a Secret in \`${key}\`.` : undefined,
    });
  }
  [extraObjects].flat().forEach((object, index) => {
    const signs = valueAt(object, ["kind"]) === "Secret" ? { keys: secretData } : {};
    for (const { path, message } of secretsIn(object, signs, ["extraObjects", index]))
      flag(path, message, { fix: "Remove it, and create the Secret outside the chart." });
  });
}

export const valueRules = {
  values: defineRule(
    {
      id: "probe-auth/values",
      severity: "error",
      absolute: true,
      title: "An app's Helm values are invalid for its chart, or repeat a topology key.",
      reason: "An app's `values` holds only what its chart accepts and the topology has no key for.",
      symptom: "Helm refuses an app's chart, or the chart disagrees with its README and with Terraform.",
      cause:
        "A key is misspelt, has the wrong type, needs another key that is missing, or is one that the topology sets itself.",
      fix: "Correct the key. The chart's README lists its values.",
      link: "https://helm.sh/docs/topics/charts/#schema-files",
      messages: ["values don't meet the specifications of the schema"],
    },
    inDocument(appValues, (values, flag) => {
      judgeKeys(values, flag);
      judgeNeeds(values, flag);
    }),
    inApps(({ settings }, flag) => {
      for (const [path, key] of modelledValues(settings)) {
        if (valueAt(settings.values, path) === undefined) continue;
        flag(["values", ...path], `The topology has a key of its own for ${formatPath(path)}.`, {
          fix: `Set \`${key}\` on the app instead.`,
        });
      }
    }),
  ),
  secretValue: defineRule(topologyRules.secretValue, inDocument(appValues, judgeSecrets)),
};
