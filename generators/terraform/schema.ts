import * as z from "../../lib/lazy-zod.ts";
import { word } from "../../lib/topology/fields.ts";
import { helmRepository } from "../../platforms/kubernetes/fields.ts";

const backend = z.strictObject({
  type: z
    .enum(["local", "gcs", "s3", "azurerm", "consul", "kubernetes", "pg", "http"])
    .describe("The kind of backend."),
  config: z
    .record(word(/^[a-z][a-z0-9_]*$/, "a backend's argument, in lower case with underscores"), z.unknown())
    .default({})
    .describe(
      "Arguments of the `backend` block; `terraform init -backend-config` supplies the rest. A state key given here goes in front of each root module's own. Never a credential.",
    ),
});

export const terraformSchema = z.strictObject({
  backend: backend.optional().describe("Where the state is kept. By default, in a file beside each root module."),
  install: z
    .boolean()
    .optional()
    .describe(
      "Set it to false where `gitops` delivers the releases, and this section only gives `saltGce` or `boundary.access` its backend.",
    ),
  consulRepository: helmRepository
    .default("https://helm.releases.hashicorp.com")
    .describe("The Helm repository that has the `consul` chart, such as a mirror."),
  timeout: z
    .int()
    .min(60)
    .max(7200)
    .default(900)
    .describe("Seconds to wait for each release. Consul's ACL job alone may retry for ten minutes."),
});

export type TerraformSection = z.infer<typeof terraformSchema>;
export type BackendSection = z.infer<typeof backend>;
