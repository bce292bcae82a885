/** Every file under templates/, made by scripts/template-module.ts. */
declare module "virtual:templates" {
  const templates: import("../lib/render/templates.ts").BuiltInTemplates;
  export default templates;
}

declare module "*.txt?raw" {
  const text: string;
  export default text;
}
