import type { Cluster } from "../app/model.ts";

/** An app that names a cluster, as an installer sees it. */
export interface AppInstall {
  readonly name: string;
  readonly cluster: Cluster;
  readonly namespace: string;
  /** The chart's folder, relative to the output folder. */
  readonly chart: string;
  /**
   * The Secret that the installer must write, with the probe's password under the key `password`, and then name in
   * the chart's value `existingSecret`. Undefined if the app needs none, or names one that exists already.
   */
  readonly passwordSecret: string | undefined;
}

export interface ProbeAuthModel {
  readonly installs: readonly AppInstall[];
}

declare module "../../lib/generator.ts" {
  interface Models {
    readonly probeAuth?: ProbeAuthModel;
  }
}
