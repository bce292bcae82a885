import { Parser as Real } from "web-tree-sitter";
import { rememberingRecent } from "./recent.ts";

export { Language } from "web-tree-sitter";

export class Parser extends Real {
  #parsed = rememberingRecent(
    (text) => super.parse(text),
    (tree) => tree.delete(),
  );

  parse(text, oldTree, { includedRanges }) {
    if (includedRanges[0].endIndex - includedRanges[0].startIndex < text.length)
      return super.parse(text, oldTree, { includedRanges });
    return this.#parsed(text).copy();
  }
}
