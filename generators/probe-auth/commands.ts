import type { App } from "./model.ts";

/** A Helm or kubectl command aimed at the app's namespace, and at its cluster where a context names that. */
export function command({ cluster, namespace }: App, program: "helm" | "kubectl", words: string): string {
  const flag = program === "helm" ? "--kube-context" : "--context";
  const context = cluster?.access.kind === "context" ? ` ${flag} ${cluster.access.context}` : "";
  return `${program} ${words} --namespace ${namespace}${context}`;
}

/** Whether the password is given to Helm, rather than kept in a Secret by the user or by Terraform. */
export function helmTakesPassword({ usesPassword, cluster, settings }: App): boolean {
  return usesPassword && cluster === undefined && settings.existingSecret === undefined;
}

/** `chart` is the chart's folder, from where the command runs. */
export function installCommand(app: App, chart: string): string {
  const install = `${command(app, "helm", `upgrade --install ${app.release} ${chart}`)} --create-namespace --wait`;
  return helmTakesPassword(app) ? `${install} \\\n  --set-literal htpasswdCreds.password="$PROBE_PASSWORD"` : install;
}

export const testCommand = (app: App): string => command(app, "helm", `test ${app.release} --logs`);

/** Creates or updates the Secret, with the password on standard input and so in no argument list. */
export function passwordCommand(app: App, secret: string): string {
  return [
    `printf %s "$PROBE_PASSWORD" |`,
    `  kubectl create secret generic ${secret} --from-file=password=/dev/stdin --dry-run=client --output yaml |`,
    `  ${command(app, "kubectl", "apply --server-side --force-conflicts --filename -")}`,
  ].join("\n");
}
