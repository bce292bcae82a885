import { isDeepStrictEqual } from "node:util";
import * as z from "../lazy-zod.ts";
import type { Inheritance } from "../presets/inheritance.ts";
import { finding, nowhere } from "../rules/finding.ts";
import type { Finding } from "../rules/finding.ts";
import { topologyRules } from "../rules/topology-rules.ts";
import { formatPath, isAtOrUnder, isMapping, valueAt } from "../formats/key-path.ts";
import type { KeyPath } from "../formats/key-path.ts";
import { layerOf } from "../topology/layer.ts";
import type { SettingsFile } from "../topology/layer.ts";
import { mergeLayers } from "../topology/merge.ts";
import type { Merged } from "../topology/merge.ts";
import { defaultOf, formsOf, schemasAt } from "../topology/schema-walk.ts";
import type { Schema } from "../topology/schema-walk.ts";
import { isBuiltInDefault, removeDefault, removeImplied } from "./defaults.ts";
import type { Draft } from "./draft.ts";
import { answerText, promptFor } from "./prompts.ts";
import type { Checklist, Interview, Prompter, Question, Wording } from "./question.ts";

export interface SessionOptions {
  readonly draft: Draft;
  readonly schema: Schema;
  readonly sections: readonly string[];
  readonly inheritance: Inheritance;
  /** Key paths that --set supplied. */
  readonly settled: readonly KeyPath[];
  /** Absent when unattended. */
  readonly prompter: Prompter | undefined;
  readonly acceptsDefaults: boolean;
  readonly folderName: string;
}

export class Session implements Interview {
  /** The answers that an unattended run lacked. */
  readonly missing: Finding[] = [];
  /** The keys whose answer is what leaving them out would mean, by their question's word. */
  readonly implied = new Set<string>();
  /** While set, only questions that need an answer and have none are put. */
  onlyOpen = false;
  readonly folderName: string;
  readonly inheritance: Inheritance;
  readonly #options: SessionOptions;
  readonly #merges = new WeakMap<SettingsFile, Merged>();
  readonly #asked = new Set<string>();
  /** Keys that had no value before. Even a default stays in the draft while later questions may read them. */
  readonly #assumed = new Map<string, KeyPath>();

  constructor(options: SessionOptions) {
    this.#options = options;
    this.folderName = options.folderName;
    this.inheritance = options.inheritance;
  }

  #merged(): Merged {
    const { inheritance, draft, schema, sections } = this.#options;
    const merged =
      this.#merges.get(draft.source) ?? mergeLayers([...inheritance.layers, layerOf(draft.source, schema)], sections);
    this.#merges.set(draft.source, merged);
    return merged;
  }

  answer<Answer>(path: KeyPath): Answer | undefined {
    return valueAt(this.#merged().data, path) as Answer | undefined;
  }

  set(path: KeyPath, value: unknown): void {
    this.#assumed.delete(formatPath(path));
    // A value that is inherited stays so, and follows its preset when that changes.
    if (isDeepStrictEqual(this.answer(path), value) || this.#merged().isLocked(path)) return;
    const { draft } = this.#options;
    // Lists replace, so an inherited one is copied whole before an item changes.
    const index = path.findIndex((key) => typeof key === "number");
    const list = path.slice(0, Math.max(index, 0));
    if (valueAt(draft.source.data, list) === undefined) draft.set(list, this.answer(list));
    draft.set(path, value);
  }

  #record<Answer>({ path, isImplied, default: usual }: Question<Answer>, answer: unknown): void {
    if (isImplied && isDeepStrictEqual(answer, usual)) this.implied.add(formatPath(path));
    const current = this.answer(path);
    if (isDeepStrictEqual(current, answer)) return;
    this.set(path, answer);
    if (current === undefined) this.#assumed.set(formatPath(path), path);
  }

  /** Leaves in the draft only what was chosen. */
  dropAssumed(): void {
    const { draft, schema } = this.#options;
    for (const [key, path] of this.#assumed) {
      if (isBuiltInDefault(schema, path, this.answer(path))) removeDefault(draft, schema, path);
      else if (this.implied.has(key)) removeImplied(draft, schema, path);
    }
  }

  /** Who to ask, or undefined if the question is not to be put. */
  #prompterFor(path: KeyPath, isOpen: boolean): Prompter | undefined {
    const { settled, inheritance, prompter } = this.#options;
    const wasAsked = this.#asked.has(formatPath(path));
    this.#asked.add(formatPath(path));
    const isAnswered = inheritance.presets.some((preset) =>
      preset.answered.some((prefix) => isAtOrUnder(path, prefix)),
    );
    const isSettled = this.answer(path) !== undefined && settled.some((prefix) => isAtOrUnder(path, prefix));
    return wasAsked || isSettled || this.#merged().isLocked(path) || (!isOpen && (isAnswered || this.onlyOpen))
      ? undefined
      : prompter;
  }

  #lack(question: Wording & { readonly path: KeyPath }, setting: string, offered: unknown): void {
    const orYes = offered === undefined ? "" : `, or --yes to accept ${answerText(offered)}`;
    const place = { ...nowhere, path: formatPath(question.path) };
    this.missing.push(
      finding(topologyRules.missing, place, `No answer to "${question.message}"`, {
        fix: `Pass --set ${setting}${orYes}.`,
      }),
    );
  }

  async ask<Answer>(question: Question<Answer>): Promise<Answer | undefined> {
    const { path } = question;
    const schemas = schemasAt(this.#options.schema, path);
    if (schemas.length === 0)
      throw new ReferenceError(`A question asks about ${formatPath(path)}, which the schema lacks`);
    const current = this.answer<Answer>(path);
    const usual = question.hasNoDefault ? undefined : (defaultOf(schemas) as Answer | undefined);
    const offered = current ?? question.default ?? usual;
    const prompter = this.#prompterFor(path, offered === undefined && !question.optional);
    if (prompter !== undefined) {
      const answer = await promptFor(prompter, question, schemas, offered);
      this.#record(question, answer);
      return answer;
    }
    const mayAssume = this.#options.acceptsDefaults || this.#options.prompter !== undefined;
    if (current === undefined && (offered === undefined ? !question.optional : !mayAssume))
      this.#lack(question, `${formatPath(path)}=VALUE`, offered);
    if (offered !== undefined) this.#record(question, offered);
    return offered;
  }

  /** An inherited entry goes only if the topology says `null`. A locked one stays. */
  #removeEntry(path: KeyPath): void {
    const { draft, inheritance } = this.#options;
    this.set(path, undefined);
    const isLocked = inheritance.layers.some(
      ({ role, data }) => role === "locked" && valueAt(data, path) !== undefined,
    );
    if (this.answer(path) !== undefined && !isLocked) draft.set(path, null);
  }

  async askNames(question: Question<string[]>): Promise<string[]> {
    const { path } = question;
    const collection = this.answer(path);
    const current = isMapping(collection) ? Object.keys(collection) : [];
    const offered = current.length > 0 ? current : question.default;
    const prompter = this.#prompterFor(path, offered === undefined && !question.optional);
    let names = offered ?? [];
    if (prompter !== undefined) {
      const keys = schemasAt(this.#options.schema, path)
        .flatMap(formsOf)
        .flatMap((form) => (form.type === "record" ? [z.array(form.keyType)] : []));
      names = (await promptFor(prompter, question, keys, offered)) ?? [];
    } else if (offered === undefined && !question.optional) {
      this.#lack(question, `${formatPath(path)}.NAME={}`, undefined);
    }
    for (const name of current) if (!names.includes(name)) this.#removeEntry([...path, name]);
    for (const name of names) if (!current.includes(name)) this.set([...path, name], {});
    const result = this.answer(path);
    return isMapping(result) ? Object.keys(result) : [];
  }

  async confirm(question: Wording & { readonly default: boolean }): Promise<boolean> {
    const { prompter } = this.#options;
    return prompter === undefined || this.onlyOpen
      ? question.default
      : (await prompter.prompt({ ...question, type: "confirm" })) === true;
  }

  async checklist(question: Checklist): Promise<string[]> {
    const { prompter } = this.#options;
    const ticked =
      prompter === undefined || this.onlyOpen || question.choices.length === 0
        ? question.default
        : ((await prompter.prompt({ ...question, type: "checkbox", validate: () => undefined })) as string[]);
    return question.choices.map(({ value }) => value).filter((value) => ticked.includes(value));
  }
}
