export interface HclLine {
  readonly text: string;
  /** The body or the end marker of a heredoc. */
  readonly isHeredoc: boolean;
  /** Whether it starts inside a string or a comment that an earlier line opened. */
  readonly isContinued: boolean;
  /** Brackets opened less brackets closed, outside strings and comments. */
  readonly opened: number;
}

const tokens = /\\.|\$\$\{|%%\{|[$%]\{|<<-?[\w-]+$|\/\/|\/\*|\*\/|["#()[\]{}]/g;
const openers = new Set(['"', "(", "[", "{", "/*"]);
const closers = new Set([")", "]", "}"]);

/** Splits HCL into lines, telling structure from strings, comments and heredocs. It does not validate. */
export function hclLines(source: string): HclLine[] {
  const open: string[] = [];
  // Nothing opens inside a comment, so one can only be last.
  const depth = (): number => open.length - (open.at(-1) === "/*" ? 1 : 0);
  let endMarker: string | undefined;
  return source.split("\n").map((text) => {
    if (endMarker !== undefined) {
      if (text.trim() === endMarker) endMarker = undefined;
      return { text, isHeredoc: true, isContinued: false, opened: 0 };
    }
    const before = depth();
    const isContinued = open.includes('"') || open.includes("/*");
    for (const token of text.trimEnd().match(tokens) ?? []) {
      const inside = open.at(-1);
      if (inside === "/*") {
        if (token === "*/") open.pop();
      } else if (inside === '"') {
        if (token === '"') open.pop();
        else if (token === "${" || token === "%{") open.push(token);
      } else if (token === "#" || token === "//") break;
      else if (openers.has(token)) open.push(token);
      else if (closers.has(token)) open.pop();
      else if (token.startsWith("<<")) endMarker = token.replace(/^<<-?/, "");
    }
    return { text, isHeredoc: false, isContinued, opened: depth() - before };
  });
}
