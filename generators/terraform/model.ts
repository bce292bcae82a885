export interface Backend {
  readonly type: string;
  /** The attributes of the `backend` block. */
  readonly config: Readonly<Record<string, unknown>>;
  /** Says where the state is kept, for clashes between environments. */
  readonly location: string;
}

export interface TerraformModel {
  /** The backend of a root module, such as `salt-gce`, with a state key of its own. Undefined for local state. */
  backendFor(rootModule: string): Backend | undefined;
}

declare module "../../lib/generator.ts" {
  interface Models {
    readonly terraform?: TerraformModel;
  }
}
