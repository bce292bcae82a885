/** A line of Apache configuration, or a section with what it holds. Names are in lower case. */
export interface Directive {
  readonly name: string;
  readonly args: readonly string[];
  readonly line: number;
  readonly children: readonly Directive[];
}

interface CodeLine {
  readonly text: string;
  readonly line: number;
}

/** Without comments, blank lines and a template's own lines, and with continued lines joined. */
function codeLines(source: string): CodeLine[] {
  const lines: CodeLine[] = [];
  let open: CodeLine | undefined;
  for (const [index, written] of source.split("\n").entries()) {
    const current = { text: (open?.text ?? "") + written.trim(), line: open?.line ?? index + 1 };
    open = current.text.endsWith("\\") ? { ...current, text: `${current.text.slice(0, -1)} ` } : undefined;
    if (open === undefined && !/^($|#|\{[{%#]|<%)/.test(current.text)) lines.push(current);
  }
  return lines;
}

const typicalSection =
  /^<\/?(Directory|Files|Location|Limit|If|Else|VirtualHost|Require|Proxy)(Match|Except|Module|Define|Version|All|Any|None)?[\s>]/i;
const typicalDirective =
  /^(Auth(Type|Name|UserFile)|Require|Rewrite(Engine|Rule|Cond)|AllowOverride|(Allow|Deny) from|DocumentRoot|LoadModule|Server(Name|Root)|DirectoryIndex|(Error|Custom)Log)\s/i;

/** By its name, or because nearly every line reads as a directive and several are Apache's own. */
export function isApacheConfig(path: string, source: string): boolean {
  if (/(^|[/\\])[._]?htaccess(\.(txt|dist|sample|example))?$/i.test(path)) return true;
  if (source.startsWith("#!") || /\.(md|rst|adoc|html?)$/i.test(path)) return false;
  if (!/^[ \t]*(Auth|Require|Rewrite|DocumentRoot|LoadModule|<(Dir|Loc|Virt|Files|Limit|If))/im.test(source))
    return false;
  const lines = codeLines(source).map(({ text }) => text);
  // CUPS has the same syntax, with other rules.
  if (lines.some((text) => /^(<Policy\s|DefaultAuthType\s)/i.test(text))) return false;
  const typical = lines.filter((text) => typicalSection.test(text) || typicalDirective.test(text));
  const foreign = lines.filter((text) => !/^(<\/?[a-z]+(\s.*)?>$|[a-z]\w*(\s|$))/i.test(text) || /[;{]$/.test(text));
  return typical.length >= Math.max(2, lines.length / 10) && foreign.length <= lines.length / 20;
}

const deepest = 50;

/** Forgiving: a section that is never closed runs to the end. */
export function parseApacheConfig(source: string): Directive[] {
  const root: Directive[] = [];
  const open: Directive[][] = [];
  for (const { text, line } of codeLines(source)) {
    if (text.startsWith("</")) {
      open.pop();
      continue;
    }
    const isSection = text.startsWith("<");
    const [name = "", ...args] = (isSection ? text.slice(1).replace(/>[^>]*$/, "") : text).trim().split(/\s+/);
    const children: Directive[] = [];
    const unquoted = args.map((word) => word.replace(/^["']|["']$/g, ""));
    (open.at(-1) ?? root).push({ name: name.toLowerCase(), args: unquoted, line, children });
    if (isSection && open.length < deepest) open.push(children);
  }
  return root;
}
