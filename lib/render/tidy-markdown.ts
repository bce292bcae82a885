import { eastAsianWidth } from "get-east-asian-width";

function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return [...text.replace(/[\u0300-\u036F\uFE00-\uFE0F]/g, "")].reduce(
    (width, character) => width + eastAsianWidth(character.codePointAt(0) ?? 0),
    0,
  );
}

const plainCodeOnly = /^(?:[^`]*`[^`|]+`(?!`))*[^`]*$/;

function cellsOf(row: string): string[] {
  if (!row.includes("\\") && plainCodeOnly.test(row))
    return row
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim());
  // A pipe ends a cell even inside code, unless it is escaped.
  const safe = row.replace(/\\.|(`+).+?(?<!`)\1(?!`)/g, (span, ticks) =>
    ticks && span.includes("|") ? span.replace(/(?<!\\)\|/g, "\\|") : span,
  );
  return (safe.slice(1).match(/(?:\\.|[^|\\])*\|/g) ?? []).map((cell) => cell.slice(0, -1).trim());
}

function alignedTable(lines: readonly string[]): string[] {
  const rows = lines.map(cellsOf);
  const widths = (rows[0] ?? []).map((_, column) =>
    Math.max(3, ...rows.map((row, index) => (index === 1 ? 0 : widthOf(row[column] ?? "")))),
  );
  return rows.map((row, index) => {
    const cells = row.map((cell, column) => {
      const width = widths[column] ?? 0;
      return index === 1 ? "-".repeat(width) : cell + " ".repeat(Math.max(0, width - widthOf(cell)));
    });
    return `| ${cells.join(" | ")} |`;
  });
}

/** Aligns tables as prettier does, and drops the blank lines that a template's conditions leave. */
export function tidyMarkdown(text: string): string {
  const output: string[] = [];
  const table: string[] = [];
  let openFence: string | undefined;
  `${text}\n`.split("\n").forEach((written) => {
    if (openFence !== undefined) {
      if (written.trim() === openFence) openFence = undefined;
      return output.push(written);
    }
    const line = written.trimEnd();
    if (/^\|.*\|$/.test(line)) return table.push(line);
    if (table.length > 0) output.push(...alignedTable(table.splice(0)));
    if (line.includes("```")) openFence = /^\s*(`{3,})[^`]*$/.exec(line)?.[1];
    if (line !== "" || (output.at(-1) ?? "") !== "") output.push(line);
  });
  return `${output.join("\n").trimEnd()}\n`;
}
