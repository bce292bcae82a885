import * as z from "../../../lib/lazy-zod.ts";
import { name } from "../../../lib/topology/fields.ts";
import { cronSchedule } from "../../../platforms/kubernetes/fields.ts";

export const snapshots = z.strictObject({
  claim: name.describe(
    "A PersistentVolumeClaim of yours in Consul's namespace, on each cluster. Its storage should outlive the cluster.",
  ),
  schedule: cronSchedule.default("0 */6 * * *").describe("When to take one, as cron writes it."),
  keep: z.int().min(1).max(10_000).default(28).describe("How many to keep for each datacenter."),
});
