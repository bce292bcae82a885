import type { LintFile, LintRun } from "../../lib/lint/linter.ts";
import { valueAt } from "../../lib/topology/key-path.ts";
import type { KeyPath } from "../../lib/topology/key-path.ts";
import type { Tree } from "../../lib/topology/yaml-tree.ts";
import { rules } from "./rules.ts";

const fixedNames = new Map([
  ["ProxyDefaults", "global"],
  ["Mesh", "mesh"],
]);

const isWord = (value: unknown): value is string => typeof value === "string" && /^[\w.-]+$/.test(value);

/** What a CRD's schema accepts and Consul's webhook refuses. */
export function lintEntry(run: LintRun, file: LintFile, tree: Tree): void {
  const at = (...path: KeyPath): unknown => valueAt(tree.data, path);
  const kind = String(at("kind"));
  if (at("apiVersion") !== "consul.hashicorp.com/v1alpha1") return;
  run.claim(file, "Consul config entries");
  const report = (path: KeyPath, message: string): void =>
    run.report(rules.configEntry, file, tree.line(path), message);

  const [name, neededName] = [at("metadata", "name"), fixedNames.get(kind)];
  if (neededName !== undefined && isWord(name) && name !== neededName)
    report(["metadata", "name"], `A ${kind} must be named ${neededName}.`);
  const mode = at("spec", "meshGateway", "mode");
  if (isWord(mode) && !["local", "remote", "none"].includes(mode))
    report(["spec", "meshGateway", "mode"], `"${mode}" is not a mesh gateway mode.`);
  const sources = kind === "ServiceIntentions" ? at("spec", "sources") : undefined;
  for (const index of Array.isArray(sources) ? sources.keys() : []) {
    if (at("spec", "sources", index, "action") && at("spec", "sources", index, "permissions", 0))
      report(["spec", "sources", index], "This source has both an action and permissions.");
  }
}
