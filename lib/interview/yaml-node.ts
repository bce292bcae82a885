import { Pair, Scalar, YAMLMap, YAMLSeq } from "yaml";
import type { Node } from "yaml";
import { isMapping } from "../formats/key-path.ts";
import { Commented, commentLines, wholeComment, withoutOwnComments } from "../render/commented.ts";
import { refuseInstance, yamlStyle } from "../render/quote/yaml.ts";

/** A comment in the form that `yaml` keeps it. */
export const commentText = (comment: string): string =>
  commentLines(comment)
    .map((line) => ` ${line}`)
    .join("\n");

const commentBefore = (item: unknown): Pick<Node, "commentBefore"> => ({
  commentBefore: item instanceof Commented ? commentText(wholeComment(item)) : undefined,
});

function scalarNode(value: unknown, isKey = false): Scalar {
  refuseInstance(value);
  return Object.assign(new Scalar(value), { type: typeof value === "string" ? yamlStyle(value, isKey) : undefined });
}

const isWritten = (item: unknown): boolean => withoutOwnComments(item) !== undefined;

/** Data as a node to put into a document that `yaml` has parsed, quoted as generated YAML is. */
export function yamlNode(item: unknown): Node {
  const data = withoutOwnComments(item);
  if (Array.isArray(data)) {
    const items = data.filter(isWritten).map((each) => Object.assign(yamlNode(each), commentBefore(each)));
    return Object.assign(new YAMLSeq(), { items });
  }
  if (!isMapping(data)) return scalarNode(data);
  const items = Object.entries(data)
    .filter(([, value]) => isWritten(value))
    .map(([key, value]) => new Pair(Object.assign(scalarNode(key, true), commentBefore(value)), yamlNode(value)));
  return Object.assign(new YAMLMap(), { items });
}
