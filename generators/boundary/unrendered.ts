// Text that Nomad has yet to fill in is made parsable by putting a word where each unknown value will be.

const expression = /\{\{[^]*?\}\}|\$?\$\{[^}\n]*\}|^[ \t]*%\{[^}\n]*\}/gm;
const control = /^\{\{-?\s*(\/\*|(range|if|else|end|with|define|break|continue)\b|\$\w+\s*:?=)|^\s*%\{/;
const placeholder = /__dyn_\w*?_nyd__/g;

/** Replaces template actions and interpolations, keeping every line where it was. */
export function withPlaceholders(text: string): string {
  let result = "";
  let end = 0;
  for (const { 0: found, index } of text.matchAll(expression)) {
    result += text.slice(end, index);
    end = index + found.length;
    const before = result.slice(result.lastIndexOf("\n") + 1);
    const isInString = before.replace(/\\.|[^"]/g, "").length % 2 === 1;
    const isWholeLine = before.trim() === "" && /^[ \t]*(\n|$|\{\{)/.test(text.slice(end, end + 200));
    if (isInString || !(control.test(found) || isWholeLine)) result += `__dyn_${found.replace(/\W+/g, "_")}_nyd__`;
    result += found.replace(/[^\n]/g, "");
  }
  return result + text.slice(end);
}

/** Whether the value is known now: it is no expression, and names no variable or file. */
export const isLiteral = (value: string): boolean => !/__dyn_|\$\{|\$[A-Z_]|^(env|file):\/\//.test(value);

export const withoutPlaceholders = (value: string): string => value.replace(placeholder, "");

/** Whether every allocation of a group gets the same value. */
export function isSameEverywhere(value: string): boolean {
  const groupWide = /^__dyn__env_NOMAD_(TASK_NAME|GROUP_NAME|JOB_NAME|JOB_ID|NAMESPACE|REGION)__nyd__$/;
  return isLiteral(value.replace(placeholder, (found) => (groupWide.test(found) ? "" : found)));
}
