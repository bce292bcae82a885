import type { Generator } from "./generator.ts";
import type { BuiltInTemplates } from "./render/templates.ts";

/** All that the engine is handed. It knows no generator by name. */
export interface Toolkit {
  /** In dependency order. */
  readonly generators: readonly Generator[];
  readonly templates: BuiltInTemplates;
  /** The installed package, which holds templates/ and examples/. */
  readonly packageRoot: string;
  /** The topology's JSON Schema, as text. The build makes it, since that costs a tenth of a run. */
  editorSchema(): string;
}
