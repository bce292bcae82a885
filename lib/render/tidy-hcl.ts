import { hclLines } from "../formats/hcl-lines.ts";

interface Assignment {
  readonly index: number;
  readonly name: string;
  readonly width: number;
  readonly value: string;
}

const assignment = /^(\s*(?:[\w-]+|"(?:[^"\\]|\\.)*"|\([^()]*\)))\s*=(?![=>])\s*(.*)$/;

/** In characters, of which some take two code units. */
const widthOf = (name: string): number => name.replace(/[\uD800-\uDBFF]/g, "").length;

/** Lines up `=` as `terraform fmt` and `nomad fmt` do, and drops the blank lines that a template's conditions leave. */
export function tidyHcl(text: string): string {
  const output: string[] = [];
  let run: Assignment[] = [];
  const align = (): void => {
    if (run.length === 0) return;
    const widest = Math.max(...run.map(({ width }) => width));
    for (const { index, name, width, value } of run) output[index] = `${name}${" ".repeat(widest - width)} = ${value}`;
    run = [];
  };

  for (const line of hclLines(text)) {
    if (line.isHeredoc) {
      output.push(line.text);
      continue;
    }
    const content = line.text.trimEnd();
    const previous = output.at(-1) ?? "";
    const match = assignment.exec(content);
    const name = match?.[1] ?? "";
    const value = match?.[2] ?? "";
    if (match !== null && line.opened === 0) run.push({ index: output.length, name, width: widthOf(name), value });
    else align();
    if (content === "" && (previous === "" || /[{[]$/.test(previous))) continue;
    if (previous === "" && /^\s*[}\]]/.test(content)) output.pop();
    output.push(match === null ? content : `${name} = ${value}`);
  }
  align();
  return `${output.join("\n").trimEnd()}\n`;
}
