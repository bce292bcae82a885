import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { parse } from "yaml";
import { toolkit } from "./toolkit.ts";
import { prepareInit } from "../../lib/commands/init.ts";
import { failure } from "../../lib/commands/result.ts";
import { initReport } from "../../lib/report/init.ts";
import { folderWith } from "./folders.ts";

/**
 * Runs `init` with scripted answers, keyed by a fragment of the question. Any other question takes its default.
 * A rejected answer is recorded in `rejected`, and the next of a list given as `{ tries: [...] }` is used.
 * `{ turns: [...] }` answers a question that comes several times. A choice may be given by its label, and an error is thrown.
 */
export async function interview(
  names,
  answers = {},
  { cwd = folderWith(), flags = {}, answersFolder, kit = toolkit } = {},
) {
  const [asked, said, rejected] = [[], [], []];
  const unused = new Set(Object.keys(answers));
  const prompter = {
    answersFolder,
    say: (text) => said.push(text),
    prompt: async (prompt) => {
      if (prompt.message === "What now?" && (asked.includes(prompt.message) || !answers["What now?"])) return "stop";
      asked.push(prompt.message);
      const key = Object.keys(answers).find((fragment) => prompt.message.includes(fragment));
      unused.delete(key);
      // A test gets the parts that it names, and no others.
      if (key === undefined && prompt.message.endsWith("part as well?")) return false;
      const fallback = prompt.default ?? (prompt.type === "select" ? prompt.choices[0].value : "");
      const given = key === undefined ? fallback : (answers[key].turns?.shift() ?? answers[key]);
      if (given instanceof Error) throw given;
      const labelled = prompt.choices?.find(({ label }) => typeof given === "string" && label?.startsWith(given));
      for (const answer of given.tries ?? [labelled?.value ?? given]) {
        const problem = prompt.validate?.(answer);
        if (problem === undefined) return answer;
        rejected.push(problem);
      }
      return expect.fail(`No good answer to "${prompt.message}": ${rejected.at(-1)}`);
    },
  };
  const outcome = await (await prepareInit(kit, { cwd, names, flags, prompter }))().then(initReport);
  expect([...unused], `answers to questions that were not among: ${asked.join(" | ")}`).toEqual([]);
  const text = readFileSync(join(cwd, "keelson.yaml"), "utf8");
  return { cwd, asked, said, rejected, outcome, text, topology: parse(text) };
}

/** Runs `init` with no terminal, and gives its outcome, refusals included. */
export const unattended = (cwd, names, flags) =>
  prepareInit(toolkit, { cwd, names, flags, prompter: undefined })
    .then((complete) => complete())
    .then(initReport, failure);
