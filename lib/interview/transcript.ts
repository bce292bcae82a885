import { isDeepStrictEqual } from "node:util";
import * as z from "../lazy-zod.ts";
import { coloured } from "../report/style.ts";
import { withWayOut } from "./prompts.ts";
import type { Prompt, Prompter } from "./question.ts";

const reply = z.union([z.string(), z.boolean(), z.array(z.string())]);

export const answerSchema = z.object({
  message: z.string(),
  path: z.string().optional(),
  /** The key last asked about, which tells apart questions that have the same words and no key. */
  after: z.string().optional(),
  reply,
  wasDefault: z.boolean(),
});

export type Answer = z.infer<typeof answerSchema>;

export function replyText({ reply: given }: Answer): string {
  if (typeof given === "boolean") return given ? "yes" : "no";
  return [given].flat().join(", ") || "(none)";
}

function isGood(given: Answer["reply"], prompt: Prompt): boolean {
  if (prompt.type === "confirm") return typeof given === "boolean";
  if (prompt.type === "input") return typeof given === "string" && prompt.validate(given) === undefined;
  const isOffered = (value: unknown): boolean => prompt.choices.some((choice) => choice.value === value);
  if (prompt.type === "select") return isOffered(given);
  return Array.isArray(given) && given.every(isOffered) && prompt.validate(given) === undefined;
}

const isDefault = (given: unknown, prompt: Prompt): boolean => isDeepStrictEqual(given, prompt.default ?? "");

function offering(given: Answer["reply"], prompt: Prompt): Prompt {
  // Enter now takes the earlier answer, so leaving it empty needs another way.
  const losesEmpty = prompt.type === "input" && !prompt.default && given !== "" && prompt.validate("") === undefined;
  return { ...prompt, default: given, why: losesEmpty ? withWayOut(prompt.why, given) : prompt.why } as Prompt;
}

/**
 * Remembers each answer, and gives it again when its question comes back.
 * To resume, or to change one answer, the interview runs again from the top, and only what is new reaches the user.
 */
export class Transcript implements Prompter {
  #all: Answer[];
  #current: Answer[] = [];
  #reopened = new Set<Answer>();
  #isRerun = false;

  constructor(
    readonly terminal: Prompter,
    earlier: readonly Answer[],
    readonly onAnswer: () => void,
  ) {
    this.#all = [...earlier];
  }

  /** With those on a branch that was left, in case the user goes back to it. */
  get all(): readonly Answer[] {
    return this.#all;
  }

  /** The answers of this run, in order. */
  get current(): readonly Answer[] {
    return this.#current;
  }

  /** Starts another run, in which these questions are put again. */
  rewind(reopened: readonly Answer[] = []): void {
    this.#current = [];
    this.#reopened = new Set(reopened);
    this.#isRerun = true;
  }

  /** Whether an earlier run answered a question that this one has not come to. */
  awaits(message: string): boolean {
    return this.#all.some((each) => each.message === message && !this.#current.includes(each));
  }

  say(text: string): void {
    this.terminal.say(text);
  }

  async prompt(prompt: Prompt): Promise<unknown> {
    const { message, path } = prompt;
    const after = path === undefined ? this.#current.findLast((each) => each.path !== undefined)?.path : undefined;
    const alike = this.#all.filter((each) => each.message === message && each.path === path);
    const sole = alike.length === 1 ? alike.find((each) => !this.#current.includes(each)) : undefined;
    const earlier = alike.find((each) => each.after === after) ?? sole;
    // Someone who took a default has not agreed to overrule the one that is offered now.
    const stands =
      earlier && isGood(earlier.reply, prompt) && (!earlier.wasDefault || isDefault(earlier.reply, prompt));
    if (stands && !this.#reopened.has(earlier) && !this.#current.includes(earlier)) {
      this.#current.push(Object.assign(earlier, { after }));
      if (!this.#isRerun) this.say(`  ${message} ${coloured("cyan", replyText(earlier))}`);
      return earlier.reply;
    }
    const given = await this.terminal.prompt(stands ? offering(earlier.reply, prompt) : prompt);
    const answer = { message, path, after, reply: given as Answer["reply"], wasDefault: isDefault(given, prompt) };
    const replaced = (answers: Answer[]): Answer[] => [...answers.filter((each) => each !== earlier), answer];
    this.#all = replaced(this.#all);
    this.#current = replaced(this.#current);
    this.onAnswer();
    return given;
  }
}
