export type SaltGceModel = object;

declare module "../../lib/generator.ts" {
  interface Models {
    readonly saltGce?: SaltGceModel;
  }
}
