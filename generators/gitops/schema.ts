import * as z from "../../lib/lazy-zod.ts";
import { name, word } from "../../lib/topology/fields.ts";
import { helmRepository, objectName } from "../../platforms/kubernetes/fields.ts";

// A user name before an https host is often a token, so only SSH may have one.
const repository = word(
  /^((https?:\/\/|ssh:\/\/([\w.-]+@)?)[\w.-]+(:\d{1,5})?\/|[\w.-]+@[\w.-]+:)[\w.~%+/-]+$/,
  "a git address such as https://host/team/repo.git or git@host:team/repo.git, with no password or token",
);

const path = word(
  /^(?!.*(^|\/)\.\.(\/|$))[\w.@+-]+(\/[\w.@+-]+)*\/?$/,
  "a folder below the top of the repository, such as infra/platform, of letters, digits and . _ @ + -",
);

export const gitopsSchema = z.strictObject({
  tool: z.enum(["flux", "argocd"]).describe("What delivers. It must already run on each cluster."),
  repository: repository.describe("The git repository that holds this project, as the clusters reach it."),
  branch: word(/^(?!.*(\.\.|\/\/|[./]$))\w[\w./+@-]*$/, "a git branch's name")
    .default("main")
    .describe("The branch that is delivered."),
  path: path
    .default(".")
    .describe("This project's folder, from the top of the repository. An environment's own folder is added to it."),
  namespace: name.optional().describe("Where the tool runs. By default `flux-system` or `argocd`."),
  credentialsSecret: objectName
    .optional()
    .describe("For Flux, the Secret in its namespace that logs in to the repository. An SSH address needs one."),
  project: objectName.default("default").describe("For Argo CD, the AppProject of every Application."),
  secretStore: objectName
    .optional()
    .describe(
      "An External Secrets ClusterSecretStore that every cluster can read and write. The federation secret and peering tokens cross through it. Without one, a script copies them.",
    ),
  consulRepository: helmRepository.optional().describe("A mirror of the Helm repository that has the `consul` chart."),
});

export type GitopsSection = z.infer<typeof gitopsSchema>;
