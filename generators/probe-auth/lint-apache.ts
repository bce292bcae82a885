import type { FindingDetail } from "../../lib/rules/finding.ts";
import { parseApacheConfig } from "./apache-config.ts";
import type { Directive } from "./apache-config.ts";

export interface Hole {
  readonly line: number;
  readonly message: string;
  readonly detail?: FindingDetail;
}

/** Sections that do not change which requests their contents apply to. */
const isTransparent = ({ name }: Directive): boolean => /^(if(module|define|version)|require(all|any))$/.test(name);

const flattened = (directives: readonly Directive[]): Directive[] =>
  directives.flatMap((directive) => (isTransparent(directive) ? flattened(directive.children) : directive));

const requires = (directive: Directive, what: string): boolean =>
  directive.name === "require" && directive.args.join(" ").toLowerCase() === what;

const restricts = (directive: Directive): boolean =>
  directive.name === "require" && !requires(directive, "all granted");

/** Whether it says something about the methods that a Limit beside it leaves out. */
const coversTheRest = (directive: Directive): boolean =>
  restricts(directive) || directive.name === "limitexcept" || directive.name === "allowmethods";

function holeIn({ args: methods, line, children }: Directive, isFiltered: boolean): Hole[] {
  const demands = flattened(children).filter(restricts);
  if (demands.length === 0) return [];
  const section = `<Limit ${methods.join(" ")}>`;
  if (methods.includes("GET")) {
    const message = `${section} applies its Require to those methods only. Any other, such as a made-up one, reaches a script unchecked`;
    return isFiltered
      ? [{ line, message: `${message}, unless the test of REQUEST_METHOD stops it.`, detail: { severity: "warning" } }]
      : [{ line, message: `${message}.` }];
  }
  // Switching a few methods off is a fair use of Limit.
  if (demands.every((demand) => requires(demand, "all denied"))) return [];
  const message = `${section} leaves every other method open. If only reading is meant to be, that is too many.`;
  return [{ line, message, detail: { severity: "warning", fix: "Use `<LimitExcept GET OPTIONS>` in its place." } }];
}

function holesIn(directives: readonly Directive[], isFiltered: boolean): Hole[] {
  const scope = flattened(directives);
  const isCovered = scope.some(coversTheRest);
  return scope.flatMap((directive) => {
    if (directive.name !== "limit") return holesIn(directive.children, isFiltered);
    return isCovered ? [] : holeIn(directive, isFiltered);
  });
}

/** Each `<Limit>` around a Require that leaves the other methods open. */
export function limitHoles(source: string): Hole[] {
  return holesIn(parseApacheConfig(source), /^[^#\n]*%\{REQUEST_METHOD\}/m.test(source));
}
