import Handlebars from "handlebars";
import { defaultQuoter, operators, quoters, ruleQuoters } from "./helpers.ts";

const quoterNames = new Set([...Object.keys(quoters), ...ruleQuoters]);

export const compileOptions: CompileOptions = {
  noEscape: true,
  knownHelpersOnly: true,
  knownHelpers: {
    ...Object.fromEntries([...quoterNames, ...Object.keys(operators)].map((name) => [name, true])),
    log: false,
    lookup: false,
    helperMissing: false,
    blockHelperMissing: false,
  },
};

/** Rewrites {{value}} as {{quoter value}}, so that forgetting to quote is not possible. */
class Quoting extends Handlebars.Visitor {
  constructor(readonly quoter: string) {
    super();
  }

  override MustacheStatement(mustache: hbs.AST.MustacheStatement): void {
    const { path, params, hash, loc } = mustache;
    if (params.length > 0 && quoterNames.has((path as hbs.AST.PathExpression).original)) return;
    mustache.params = [
      params.length === 0 ? path : ({ type: "SubExpression", path, params, hash, loc } as hbs.AST.SubExpression),
    ];
    mustache.path = { type: "PathExpression", data: false, depth: 0, parts: [this.quoter], original: this.quoter, loc };
  }
}

export function parseTemplate(name: string, source: string): hbs.AST.Program {
  const program = Handlebars.parseWithoutProcessing(source.replaceAll("\r\n", "\n"));
  new Quoting(defaultQuoter(name)).accept(program);
  return program;
}

/** JavaScript source for the bundle. */
export function precompileTemplate(name: string, source: string): string {
  return String(Handlebars.precompile(parseTemplate(name, source), compileOptions));
}

/** For a preset's templates, which cannot be compiled ahead. */
export function compileTemplate(name: string, source: string): Handlebars.TemplateDelegate {
  return Handlebars.compile(parseTemplate(name, source), compileOptions);
}
