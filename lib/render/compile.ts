import Handlebars from "handlebars";
import { defaultQuoter, operators, quoters, ruleQuoters } from "./helpers.ts";
import type { Helper } from "./helpers.ts";
import { memberOf } from "./template-run.ts";
import type { Frame, InlinePartial, TemplateRun } from "./template-run.ts";
import type { Template } from "./templates.ts";

const quoterNames = new Set([...Object.keys(quoters), ...ruleQuoters]);
export const ownHelpers: ReadonlySet<string> = new Set([...quoterNames, ...Object.keys(operators)]);

const compileOptions: CompileOptions = {
  noEscape: true,
  knownHelpersOnly: true,
  knownHelpers: {
    ...Object.fromEntries([...ownHelpers].map((name) => [name, true])),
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

const withLf = (source: string): string => source.replaceAll("\r\n", "\n");

function quoted(name: string, program: hbs.AST.Program): hbs.AST.Program {
  new Quoting(defaultQuoter(name)).accept(program);
  return program;
}

/** For the build, which translates the tree itself. */
export const parseTemplate = (name: string, source: string): hbs.AST.Program =>
  quoted(name, Handlebars.parse(withLf(source)));

/** Handlebars' own strict mode misses names in #if, #each and helper arguments. */
function strict(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  return new Proxy(value, {
    get(target, key) {
      // To resolve ../, Handlebars compares contexts loosely, and a map or list must equal no text.
      if (key === Symbol.toPrimitive) return () => NaN;
      if (typeof key === "symbol" || key === "toJSON" || (Array.isArray(target) && key in Array.prototype))
        return Reflect.get(target, key);
      const child = memberOf(target, key);
      return Object.isFrozen(target) ? child : strict(child);
    },
  });
}

interface PartialCall {
  readonly data: Frame;
  readonly partials: Readonly<Record<string, InlinePartial>>;
}

function optionsFor(run: TemplateRun): RuntimeOptions {
  // Handlebars gives a helper one more argument, its options.
  const helpers = Object.entries(run.helpers).map(([name, helper]): [string, Helper] => [
    name,
    (...values) => helper(...values.slice(0, -1)),
  ]);
  const partialOf =
    (name: string) =>
    (view: unknown, { data, partials }: PartialCall): string => {
      const inline = Object.entries(partials).filter(([key, partial]) => partial !== files[key]);
      return { ...run, inline: new Map(inline) }.partial(name, view, data, "");
    };
  const files: Record<string, unknown> = Object.fromEntries(run.names.map((name) => [name, partialOf(name)]));
  const partials = { ...files, ...Object.fromEntries(run.inline ?? []) };
  return { helpers: Object.fromEntries(helpers), partials: partials as RuntimeOptions["partials"] };
}

/** For a preset's templates, which cannot be compiled ahead. */
export function compileTemplate(name: string, source: string): Template {
  // Compiling trims the lines of blocks, which must not happen twice.
  const template = Handlebars.compile(quoted(name, Handlebars.parseWithoutProcessing(withLf(source))), compileOptions);
  return (run, view, data) => {
    const context = strict(view);
    const root = data.root === view ? context : strict(data.root);
    return template(context, { ...optionsFor(run), data: { ...data, root } });
  };
}
