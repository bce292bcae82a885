import type { Generator } from "./generator.ts";
import type { BuiltInTemplates } from "./render/templates.ts";

/** All that the engine is handed to render a topology. It knows no generator by name. */
export interface LazyToolkit {
  readonly templates: BuiltInTemplates;
  /** The installed package, which holds templates/ and examples/. */
  readonly packageRoot: string;
  /** The topology's JSON Schema, as text. The build makes it, since that costs a tenth of a run. */
  editorSchema(): string;
  /** At least the generators that these top-level keys need, in dependency order. With no keys, all of them. */
  generatorsFor(keys?: readonly string[]): Promise<readonly Generator[]>;
}

/** The same with every generator loaded, for the commands that use them all. */
export interface Toolkit extends LazyToolkit {
  readonly generators: readonly Generator[];
}
