export type BoundaryModel = object;

declare module "../../lib/generator.ts" {
  interface Models {
    readonly boundary?: BoundaryModel;
  }
}
