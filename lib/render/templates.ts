import { KeelsonError, messageOf, Refusal, UnquotableText } from "../errors.ts";
import { finding, inFile } from "../rules/finding.ts";
import { fixComment, silenceComment } from "../rules/rule-text.ts";
import type { RuleText } from "../rules/rule-text.ts";
import { topologyRules } from "../rules/topology-rules.ts";
import { operators, quoters } from "./helpers.ts";
import { templateBasics } from "./template-run.ts";
import type { Frame, TemplateRun } from "./template-run.ts";

export type Template = (run: TemplateRun, view: unknown, data: Frame) => string;

/** The files under templates/, precompiled. `digest` identifies the source of each. */
export type BuiltInTemplates = Readonly<Record<string, { readonly digest: string; readonly run: Template }>>;

/** A template from a preset. `file` is where its errors are reported. */
export interface PresetTemplate {
  readonly file: string;
  readonly run: Template;
}

/** Handlebars indents every line of a partial that stands alone on its line. */
const indented = (text: string, indent: string): string =>
  indent === "" ? text : text.replace(/(?<![^\n])(?=[^])/g, indent);

export class Templates {
  readonly #run: TemplateRun;

  constructor(
    readonly builtIn: BuiltInTemplates,
    readonly replacements: ReadonlyMap<string, PresetTemplate>,
    rules: readonly RuleText[],
  ) {
    const ruleNamed = (id: unknown): RuleText => {
      const rule = rules.find((each) => each.id === id);
      if (rule === undefined) throw new ReferenceError(`The rule "${String(id)}" is unknown`);
      return rule;
    };
    const textOf = this.#text.bind(this);
    this.#run = {
      ...templateBasics,
      helpers: {
        ...quoters,
        ...operators,
        fix: (id) => fixComment(ruleNamed(id)),
        silence: (id) => silenceComment(ruleNamed(id)),
      },
      names: Object.keys(builtIn),
      partial(name, view, data, indent) {
        const inline = this.inline?.get(name);
        return indented(
          inline ? inline(view, { data }) : textOf(name, replacements.get(name), this, view, data),
          indent,
        );
      },
    };
  }

  under(folder: string): string[] {
    return this.#run.names.filter((name) => name.startsWith(`${folder}/`));
  }

  run(name: string, view: object, template: PresetTemplate | undefined = this.replacements.get(name)): string {
    return this.#text(name, template, this.#run, view, { root: view });
  }

  #text(name: string, preset: PresetTemplate | undefined, run: TemplateRun, view: unknown, data: Frame): string {
    try {
      const template = preset ?? this.builtIn[name];
      if (template === undefined) throw new ReferenceError("There is no such template");
      return template.run(run, view, data);
    } catch (error) {
      if (error instanceof UnquotableText || error instanceof KeelsonError) throw error;
      if (preset !== undefined)
        throw new Refusal([finding(topologyRules.template, inFile(preset.file), `${messageOf(error)}.`)]);
      throw new Error(`templates/${name}: ${messageOf(error)}`, { cause: error });
    }
  }
}
