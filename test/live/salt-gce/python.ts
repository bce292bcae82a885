import { succeed } from "../../support/programs.ts";

export const python = "/usr/bin/python3";

/** Evaluates a Python expression over `given`, with the modules that salt-cloud itself parses with. */
export async function inPython(expression, given) {
  const program = `import ast, json, sys, jinja2, yaml\ngiven = json.load(sys.stdin)\nprint(json.dumps(${expression}))`;
  return JSON.parse(await succeed(python, ["-c", program], { input: JSON.stringify(given) }));
}

export const throughJinja = (text) => inPython("jinja2.Template(given).render(opts={}, vm={}, minion='')", text);
