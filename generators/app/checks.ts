import type { Context, Report } from "../../lib/generator.ts";
import type { AppModel } from "./model.ts";
import { rules } from "./rules.ts";

export function checkApp({ clusters }: AppModel, { models, report }: Context): void {
  for (const { name, access, apiServer } of clusters.values()) {
    if (access.kind !== "context" && apiServer === undefined) {
      report(
        rules.clusterAccess,
        ["clusters", name, "access"],
        "This way of reaching the cluster needs its apiServer.",
      );
    }
  }
  if (Object.getOwnPropertyNames(models).length === 1) report(rules.emptyTopology, [], "No part is switched on.");
}

export function appChanges(before: AppModel, after: AppModel, report: Report): void {
  for (const key of ["name", "environment"] as const) {
    if (before[key] !== after[key])
      report(rules.environmentChanged, [key], `It changes from ${before[key] ?? "none"} to ${after[key] ?? "none"}.`);
  }
}
