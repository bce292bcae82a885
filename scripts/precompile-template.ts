// Built-in templates become plain functions, since Handlebars' runtime cost more than the rest of rendering.
// They keep to the part of Handlebars that is translated here. A preset's templates run on Handlebars itself.
import { ownHelpers, parseTemplate } from "../lib/render/compile.ts";

type Expression = hbs.AST.Expression;
type Call = Pick<hbs.AST.SubExpression, "path" | "params" | "hash">;

/** For each `each` or `with` that encloses a place, outermost first, the name that `as |name|` gave its value. */
type Scopes = readonly (string | undefined)[];

const quoted = (value: unknown): string => JSON.stringify(value);

function unsupported(what: string): never {
  throw new SyntaxError(`A built-in template cannot use ${what}.`);
}

function path({ data, depth, parts, original }: hbs.AST.PathExpression, scopes: Scopes): string {
  const lookUp = (start: string, names: readonly string[]): string =>
    names.reduce((holder, name) => `run.get(${holder}, ${quoted(name)})`, start);
  if (depth > (data ? 0 : scopes.length)) unsupported(`${original} here`);
  if (data) return lookUp("data", parts);
  const named = /^(\.|this\b)/.test(original) ? -1 : scopes.lastIndexOf(parts[0]);
  return named === -1 ? lookUp(`view${scopes.length - depth}`, parts) : lookUp(`view${named + 1}`, parts.slice(1));
}

const nameOf = (callee: Call["path"] | hbs.AST.SubExpression): string =>
  "original" in callee ? callee.original : unsupported("a computed name");

function call({ path: callee, params, hash }: Call, scopes: Scopes): string {
  const name = nameOf(callee);
  if (!ownHelpers.has(name) || hash !== undefined) unsupported(`this call of ${name}`);
  return `run.helpers.${name}(${params.map((param) => expression(param, scopes)).join(", ")})`;
}

function expression(node: Expression, scopes: Scopes): string {
  if (node.type === "PathExpression") return path(node as hbs.AST.PathExpression, scopes);
  if (node.type === "SubExpression") return call(node as hbs.AST.SubExpression, scopes);
  return String(quoted((node as hbs.AST.StringLiteral).value));
}

function block({ path: callee, params, hash, program, inverse }: hbs.AST.BlockStatement, scopes: Scopes): string {
  const [name, [param, another], [alias, index] = []] = [nameOf(callee), params, program.blockParams];
  if (param === undefined || another || hash || index) unsupported(`these arguments of #${name}`);
  const [value, otherwise] = [expression(param, scopes), inverse ? text(inverse, scopes) : '""'];
  if (name === "if") return `(run.isTruthy(${value}) ? ${text(program, scopes)} : ${otherwise})`;
  if (name === "unless") return `(run.isTruthy(${value}) ? ${otherwise} : ${text(program, scopes)})`;
  if (name !== "each" && name !== "with") unsupported(`#${name}`);
  const body = `(view${scopes.length + 1}, data) => ${text(program, [...scopes, alias])}`;
  return `(run.${name}(${value}, data, ${body}) ?? ${otherwise})`;
}

function partial({ name, params: [param], hash, indent }: hbs.AST.PartialStatement, scopes: Scopes): string {
  if (hash !== undefined) unsupported("named arguments of a partial");
  const view = param === undefined ? `view${scopes.length}` : expression(param, scopes);
  return `run.partial(${quoted(nameOf(name))}, ${view}, data, ${quoted(indent)})`;
}

function statement(node: hbs.AST.Statement, scopes: Scopes): string {
  if (node.type === "ContentStatement") return quoted((node as hbs.AST.ContentStatement).value);
  if (node.type === "MustacheStatement") return call(node as Call & hbs.AST.Statement, scopes);
  if (node.type === "BlockStatement") return block(node as hbs.AST.BlockStatement, scopes);
  if (node.type === "PartialStatement") return partial(node as hbs.AST.PartialStatement, scopes);
  return node.type === "CommentStatement" ? '""' : unsupported(`a ${node.type}`);
}

function text({ body }: hbs.AST.Program, scopes: Scopes): string {
  const pieces = body.map((node) => statement(node, scopes)).filter((piece) => piece !== '""');
  return pieces.join(" + ") || '""';
}

/** The source of a `Template`. */
export function precompileTemplate(name: string, source: string): string {
  return `(run, view0, data) => ${text(parseTemplate(name, source), [])}`;
}
