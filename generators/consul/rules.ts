import type { Rule } from "../../lib/rules/rule.ts";
import { clusterRules } from "./cluster-rules.ts";
import { meshRules } from "./mesh-rules.ts";
import { valueRules } from "./value-rules.ts";

export const rules = { ...meshRules, ...valueRules, ...clusterRules } as const satisfies Record<string, Rule>;
