import { authRules } from "./auth-rules.ts";
import { clusterRules } from "./cluster-rules.ts";
import { nodeRules } from "./node-rules.ts";

export const rules = { ...clusterRules, ...nodeRules, ...authRules };
