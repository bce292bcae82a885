export type TraefikModel = object;

declare module "../../lib/generator.ts" {
  interface Models {
    readonly traefik?: TraefikModel;
  }
}
