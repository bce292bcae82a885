import * as z from "../lazy-zod.ts";
import { formatPath } from "../formats/key-path.ts";
import { Refusal } from "../errors.ts";
import { normalise } from "../topology/normalise.ts";
import { wordIssue } from "../topology/schema-problems.ts";
import { choicesOf, typesOf } from "../topology/schema-walk.ts";
import type { Schema } from "../topology/schema-walk.ts";
import { valueOfText } from "../topology/settings.ts";
import { readTextFile } from "../topology/text-file.ts";
import type { Prompter, Question } from "./question.ts";

const none = "none";
const clear = "-";

type Reading<Answer> =
  { readonly answer: Answer | undefined; readonly problem?: undefined } | { readonly problem: string };

function problemWith(value: unknown, issue: z.core.$ZodIssue | undefined): string {
  if (issue === undefined) return "This key takes no answer.";
  const item: unknown = Array.isArray(value) ? value[Number(issue.path[0])] : undefined;
  if (typeof item !== "string") return issue.message;
  return `"${item}": ${issue.message}${/\s/.test(item) ? " Separate items with commas." : ""}`;
}

function readFile<Answer>(path: string, question: Question<Answer>, schemas: readonly Schema[]): Reading<Answer> {
  try {
    return read(readTextFile(path, path).replaceAll("\r\n", "\n"), { ...question, fromFile: false }, schemas);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { problem: `${path}: ${error.findings[0]?.message}` };
  }
}

function read<Answer>(typed: unknown, question: Question<Answer>, schemas: readonly Schema[]): Reading<Answer> {
  const isEmpty =
    typeof typed === "string" ? ["", clear].includes(typed.trim()) : Array.isArray(typed) && typed.length === 0;
  if (isEmpty) return question.optional ? { answer: undefined } : { problem: "An answer is needed." };
  // Several lines are the earlier answer, accepted as it was offered.
  if (question.fromFile && typeof typed === "string" && !typed.includes("\n"))
    return readFile(typed.trim(), question, schemas);
  let ambiguity: string | undefined;
  const value = normalise(
    typeof typed === "string" ? valueOfText(typed.trim(), schemas) : typed,
    schemas,
    [],
    (_rule, _path, message) => (ambiguity = message),
  );
  const results = schemas.map((schema) => z.safeParse(schema, value, { error: wordIssue }));
  const parsed = results.find((result) => result.success);
  if (parsed === undefined) return { problem: problemWith(value, results[0]?.error?.issues[0]) };
  const problem = ambiguity ?? question.validate?.(parsed.data as Answer);
  return problem === undefined ? { answer: parsed.data as Answer } : { problem };
}

export function answerText(value: unknown): string | undefined {
  if (value === undefined) return undefined;
  if (Array.isArray(value) && value.every((item) => typeof item !== "object" && !String(item).includes(",")))
    return value.join(", ") || undefined;
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export function withWayOut(why: string, offered: unknown): string {
  if (offered !== undefined) return `${why} Type ${clear} for none.`;
  return why.includes("empty") ? why : `${why} Optional.`;
}

/** Puts one question to the user, in the form that its schema calls for, until the answer is good. */
export async function promptFor<Answer>(
  prompter: Prompter,
  question: Question<Answer>,
  schemas: readonly Schema[],
  offered: unknown,
): Promise<Answer | undefined> {
  const { message } = question;
  const path = formatPath(question.path);
  const types = typesOf(schemas);
  const choices =
    question.choices ?? (types.has("string") ? [] : choicesOf(schemas).map((value) => ({ value: String(value) })));
  const validate = (typed: unknown): string | undefined => read(typed, question, schemas).problem;
  const why =
    question.optional && choices.length === 0 && !types.has("boolean")
      ? withWayOut(question.why, offered)
      : question.why;

  for (;;) {
    let typed: unknown;
    if (types.size === 1 && types.has("boolean")) {
      typed = await prompter.prompt({ type: "confirm", path, message, why, default: offered === true });
    } else if (choices.length > 0 && types.has("array")) {
      typed = await prompter.prompt({
        type: "checkbox",
        path,
        message,
        why,
        choices,
        default: [offered ?? []].flat().map(String),
        validate,
      });
    } else if (choices.length > 0) {
      const addsNone = question.optional === true && !choices.some((choice) => choice.value === none);
      const all = addsNone ? [{ value: none }, ...choices] : choices;
      typed = await prompter.prompt({ type: "select", path, message, why, choices: all, default: answerText(offered) });
      if (addsNone && typed === none) typed = "";
    } else {
      typed = await prompter.prompt({ type: "input", path, message, why, default: answerText(offered), validate });
    }
    const reading = read(typed, question, schemas);
    if (reading.problem === undefined) return reading.answer;
    prompter.say(reading.problem);
  }
}
