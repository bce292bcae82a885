import { driverRules } from "./driver-rules.ts";
import { changeRules, masterRules } from "./master-rules.ts";

export const rules = { ...masterRules, ...driverRules, ...changeRules };
