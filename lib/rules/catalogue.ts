import type { Generator } from "../generator.ts";
import { projectRules } from "./project-rules.ts";
import type { Rule } from "./rule.ts";
import { topologyRules } from "./topology-rules.ts";

export function allRules(generators: readonly Generator[]): Rule[] {
  return [
    ...generators.flatMap((generator) => generator.rules),
    ...Object.values(topologyRules),
    ...Object.values(projectRules),
  ];
}
