import * as z from "../../../lib/lazy-zod.ts";
import { expect, test } from "vitest";
import { Draft } from "../../../lib/interview/draft.ts";
import { sessionFor } from "../../../lib/interview/conduct.ts";

const question = {
  message: "Which of these do you want?",
  why: "Each is asked about.",
  choices: [{ value: "mesh" }, { value: "dns" }, { value: "backups" }],
  default: ["dns"],
};

function session(prompter) {
  const start = { file: "/keelson.yaml", draft: new Draft("version: 1\n", "keelson.yaml") };
  return sessionFor(start, { generators: [], settings: [], schema: z.object({}), cwd: "/", prompter });
}

test("a checklist gives what was ticked, in the order of its choices", async () => {
  const prompt = async (shown) => [...shown.default, "mesh"];
  expect(await session({ prompt }).checklist(question)).toEqual(["mesh", "dns"]);
});

test("unattended, a checklist gives its defaults", async () => {
  expect(await session(undefined).checklist(question)).toEqual(["dns"]);
});
