import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Node as SyntaxNode, Parser } from "web-tree-sitter";
import { Refusal } from "../errors.ts";
import { packageRoot } from "../package-root.ts";
import { finding, nowhere } from "../rules/finding.ts";
import { projectRules } from "../rules/project-rules.ts";
import { hclLines } from "./hcl-lines.ts";
import type { Source } from "./source.ts";
import { Unparsable } from "./tree.ts";

/** The build copies it here, since its own package would compile native code when it is installed. */
export const grammarFile = "dist/tree-sitter-hcl.wasm";

// Node's types leave this out.
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => object };

/** Node reserves 10 GB of address space for it. The parser would ask by itself, and crash if that were refused. */
function parserMemory(): object {
  try {
    return new WebAssembly.Memory({ initial: 512, maximum: 32_768 });
  } catch {
    const message = "The HCL parser cannot start, because this process may not reserve enough virtual memory.";
    throw new Refusal([finding(projectRules.noMemory, nowhere, message)]);
  }
}

async function startParser(): Promise<Parser> {
  const { Language, Parser: TreeSitter } = await import("web-tree-sitter");
  await TreeSitter.init({ printErr: () => {}, wasmMemory: parserMemory() });
  return new TreeSitter().setLanguage(await Language.load(readFileSync(join(packageRoot, grammarFile))));
}

let started: Promise<Parser> | undefined;

export const hclParser = (): Promise<Parser> => (started ??= startParser());

/** A string with no escape or template in it. At any other string, or a comment, the rest of the line is skipped. */
const plainStringOrRest = /((?<![^\s=([,:{])"[^"\\$%]*"(?![^\s,)\]}]))|["#/].*/g;
const blockHeader = /^\s*[\w-]+(?:\s+"[^"]*")+\s*\{/;

/**
 * The same text with the same structure, but without what no grammar is needed to read. The parser makes a node of
 * each character of a string, which is half its work. So a plain string becomes a number, or a name if it is a block's
 * label, and the plain lines of a heredoc become spaces.
 */
export function withoutPlainText(text: string): string {
  const masked = hclLines(text).map(({ text: line, isHeredoc, isContinued }) => {
    if (isHeredoc) return /[$%]\{|^\s*[\w-]*\s*$/.test(line) ? line : " ".repeat(line.length);
    if (isContinued || !line.includes('"')) return line;
    const labelsEnd = blockHeader.exec(line)?.[0].length ?? 0;
    return line.replace(plainStringOrRest, (found, plain: string | undefined, index: number) =>
      plain ? (index < labelsEnd ? "a" : "1").repeat(plain.length) : found,
    );
  });
  return masked.join("\n");
}

function firstError(root: SyntaxNode): SyntaxNode {
  for (let node = root; ;) {
    const broken = node.children.find((child) => child.hasError || child.isMissing);
    // An error's node starts with the block that it is in, and with whatever was read well before it.
    const wellRead = node.children.findLast(({ type }) => ["block_start", "body", "attribute", "block"].includes(type));
    if (broken === undefined) return wellRead?.nextSibling ?? node;
    node = broken;
  }
}

/** Where a bracket or a heredoc is left open, the parser blames everything from the outermost block on. */
export function imbalanceIn(source: Source): Unparsable | undefined {
  const open: number[] = [];
  const lines = hclLines(`${source.text}\n`);
  let [offset, lastCode] = [0, 0];
  for (const { text, opened, isHeredoc } of lines) {
    if (!isHeredoc && /^(<{7}|>{7}) /.test(text))
      return new Unparsable(source.range(offset), "The file holds a merge conflict marker.");
    if (open.length + opened < 0) return new Unparsable(source.range(offset), "This bracket closes nothing.");
    open.length += Math.min(opened, 0);
    for (let count = 0; count < opened; count++) open.push(offset);
    if (!isHeredoc) lastCode = offset;
    offset += text.length + 1;
  }
  if (lines.at(-1)?.isHeredoc) return new Unparsable(source.range(lastCode), "This heredoc never ends.");
  const unclosed = open.at(-1);
  if (unclosed === undefined) return undefined;
  return new Unparsable(source.range(unclosed), "A bracket or quote that opens here is never closed.");
}

function syntaxErrorIn(root: SyntaxNode, source: Source): Unparsable {
  const { isMissing, type, startIndex, text } = firstError(root);
  const [excerpt] = text.trim().slice(0, 40).split("\n");
  // Only punctuation is shown, since a value may be a secret.
  const found = /^[^\w"]+$/.test(excerpt ?? "") ? `HCL does not allow "${excerpt}" here.` : "This is not valid HCL.";
  const message = isMissing ? `HCL expects ${type.replaceAll("_", " ")} here.` : found;
  return imbalanceIn(source) ?? new Unparsable(source.range(startIndex), message);
}

/** The parser takes 30 bytes for each character, and never gives memory back. */
const pieceLength = 32_768;
const noPosition = { row: 0, column: 0 };

/** Where the text can be cut into pieces of whole blocks. A wrong cut gives a syntax error. */
export function pieceEnds(text: string): number[] {
  const ends: number[] = [];
  // A file that is one object has no blocks.
  if (/^\{/m.test(text)) return ends;
  for (let end = 0; (end = text.indexOf("\n}\n", end + pieceLength)) !== -1;) ends.push(end + 3);
  return ends;
}

/** A syntax tree for each piece of `written`, which stands for the source's text. Each lasts until the next is asked for. */
export function* syntaxOf(
  parser: Parser,
  source: Source,
  written: string,
  cuts: readonly number[],
): Iterable<SyntaxNode> {
  const text = written.endsWith("\n") ? written : `${written}\n`;
  for (const [index, endIndex] of [...cuts, text.length].entries()) {
    const startIndex = cuts[index - 1] ?? 0;
    if (startIndex === endIndex) continue;
    const includedRanges = [{ startIndex, endIndex, startPosition: noPosition, endPosition: noPosition }];
    const syntax = parser.parse(text, null, { includedRanges });
    if (syntax === null) throw new Error("The HCL parser has no grammar");
    try {
      if (syntax.rootNode.hasError) throw syntaxErrorIn(syntax.rootNode, source);
      yield syntax.rootNode;
    } finally {
      syntax.delete();
    }
  }
}

const stringOrHeredoc = /"(?:[^"\\\n]|\\.)*"|<<-?([\w-]+)\n[^]*?\n[ \t]*\1(?=\n|$)/.source;
const commaInBody = /,(?=(?:\s|(?:#|\/\/).*\n)*(?:\}|$|(?:[\w.-]+|"[^"\n]*")[ \t]*(?:"[^"\n]*"[ \t]*)*[={]))/.source;
const quotedKey = /(?<=(?:^|[\n{,])[ \t]{0,80})"[^"\n]*"(?=[ \t]*(?:=|(?:"[^"\n]*"[ \t]*)*\{))/.source;
const hcl1Only = new RegExp(
  `(?<key>${quotedKey})|(?<comma>${commaInBody})|${stringOrHeredoc.replace("\\1", "\\3")}`,
  "g",
);

/** HCL 1 also allows a comma after an attribute and quotes around a key. A key's name is read from the file. */
export function asHcl2(source: Source): Source {
  return source.replace(hcl1Only, ({ 0: found, groups }) => (groups?.key ? "key" : groups?.comma ? " " : found));
}
