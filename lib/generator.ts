import type * as z from "zod";
import type { Interview } from "./interview/question.ts";
import type { Linter } from "./lint/linter.ts";
import type { Declaration, Overview, RepositoryPart } from "./models/declaration.ts";
import type { OutputFile } from "./render/output-file.ts";
import type { Renderer } from "./render/renderer.ts";
import type { FindingDetail } from "./rules/finding.ts";
import type { Rule } from "./rules/rule.ts";
import type { KeyPath } from "./topology/key-path.ts";

/** Every model by its generator's topology key. Each generator adds its own entry from its model.ts. */
export interface Models {}

/** Raises a rule at a key path, counted from the top of the topology. */
export type Report = (rule: Rule, path: KeyPath, message: string, detail?: FindingDetail) => void;

export interface Context {
  /** While models are built, only those earlier in the list. Afterwards, all. */
  readonly models: Models;
  readonly report: Report;
  /** Whether the topology's `allow` names the rule. */
  allows(rule: Rule): boolean;
}

export interface FilesContext extends Pick<Context, "models" | "allows"> {
  readonly render: Renderer;
}

export interface Generator<Section = unknown, Model = unknown> {
  /** Its folder, and its name on the command line. */
  readonly name: string;
  /** The top-level key that it owns. The one generator without a key always runs, and its schema's keys are top-level. */
  readonly key?: string;
  /** One line for the list of parts. */
  readonly summary: string;
  /** Generators that it cannot do without. The interview adds the first if none is there. */
  readonly needsOneOf?: readonly string[];
  readonly schema: z.ZodType<Section>;
  readonly rules: readonly Rule[];
  questions(interview: Interview): Promise<void>;
  /** Applies defaults and resolves references. It reports what does not resolve, and still returns. */
  model(section: Section, context: Context): Model;
  check(model: Model, context: Context): void;
  /** Warns of differences from the last generated topology that would harm what is running. */
  changes?(before: Model, after: Model, report: Report): void;
  declare(model: Model, context: Pick<Context, "models">): Declaration;
  /** Pure, and called only when no rule refused. */
  files(model: Model, context: FilesContext): OutputFile[];
  /** Files about the whole output, made after all the others. */
  overviewFiles?(model: Model, overview: Overview, context: FilesContext): OutputFile[];
  /** Files that exist once, at the root, however many environments the repository holds. */
  repositoryFiles?(parts: readonly RepositoryPart[], render: Renderer): OutputFile[];
  /** A dynamic import, so that only `lint` pays for it. */
  lint?(): Promise<{ lint: Linter }>;
}
