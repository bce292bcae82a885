import { parseArgs } from "node:util";
import YeomanGenerator from "yeoman-generator";
import type { BaseFeatures, BaseOptions } from "yeoman-generator";
import { initFlags } from "../lib/commands/init-flags.ts";
import { prepareInit } from "../lib/commands/init.ts";
import type { Completion, InitFlags } from "../lib/commands/init-request.ts";
import { failure } from "../lib/commands/result.ts";
import { Interruption, usageRefusal } from "../lib/errors.ts";
import { isClosedPrompt, terminalPrompter } from "../lib/interview/inquirer-prompter.ts";
import { initReport } from "../lib/report/init.ts";
import { printOutcome } from "../lib/report/outcome.ts";
import type { Outcome } from "../lib/report/outcome.ts";
import { suggestion } from "../lib/rules/nearest.ts";
import type { Mapping } from "../lib/formats/key-path.ts";
import { wholeToolkit } from "./toolkit.ts";

/** A parent may compose several of our generators. They share one topology, so they make one run. */
interface Run {
  readonly names: string[];
  readonly flags: InitFlags & { readonly json?: boolean };
  leader: object | undefined;
}

/** The command line, if it is `yo keelson` and not a parent's. */
const typedArguments = (): string[] => (process.argv.some((word) => /^keelson(:|$)/.test(word)) ? process.argv : []);

const runs = new WeakMap<object, Run>();

const yeomanFlags = /^(no-)?(skip-\w+|force-install|ask-answered|local-only|debug|color|insight|update-notifier)$/;

/** Yeoman puts its own object under `env`, so the flag is read from what was typed, and a parent passes `environment`. */
function withEnv(options: object): Mapping {
  const { env: typed } = parseArgs({
    args: typedArguments(),
    options: { env: { type: "string" } },
    strict: false,
  }).values;
  return { ...options, env: (options as Mapping).environment ?? typed };
}

function join(run: Run, options: Mapping): void {
  const flags = run.flags as Mapping;
  for (const [name, { value, repeats, short }] of Object.entries(initFlags)) {
    const key = name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    const given = options[key] ?? options[name] ?? (short && options[short]);
    if (given === undefined) continue;
    if (repeats) flags[key] = [flags[key] ?? [], given].flat().map(String);
    else if (value !== undefined) flags[key] = String([given].flat().at(-1));
    else flags[key] = given !== false && given !== "false";
    // yo lets a bare flag swallow the word after it.
    if (value === undefined && typeof given === "string" && !/^(true|false)$/.test(given)) run.names.push(given);
  }
}

/** yo passes on any flag in silence, so a misspelt --dry-run would write. */
function refuseUnknownFlags(argv: readonly string[]): void {
  const typed = argv.flatMap((word) => /^--([\w-]+)/.exec(word)?.[1] ?? []);
  const unknown = typed.find((name) => !Object.hasOwn(initFlags, name) && !yeomanFlags.test(name));
  if (unknown !== undefined)
    throw usageRefusal(`Unknown option '--${unknown}'.`, suggestion(unknown, Object.keys(initFlags)));
}

/** Ctrl-C at a prompt aborts Yeoman itself, and yo then exits with the reason's code. */
function markInterruption(signal: AbortSignal | undefined): void {
  signal?.addEventListener("abort", () => {
    const { exitCode: code, findings } = new Interruption();
    if (isClosedPrompt(signal.reason)) Object.assign(signal.reason, { code, message: findings[0]?.message });
  });
}

/** The Yeoman generator that does `keelson init`, with these generators named. */
export function yeomanGenerator(
  ...names: string[]
): new (args: string[], options: BaseOptions, features?: BaseFeatures) => YeomanGenerator {
  return class extends YeomanGenerator {
    readonly #run: Run;
    #complete: Completion | undefined;

    constructor(args: string[], options: BaseOptions, features?: BaseFeatures) {
      super(args, options, features);
      this.#run = runs.get(this.env) ?? { names: [], flags: {}, leader: undefined };
      runs.set(this.env, this.#run);
      this.#run.names.push(...names, ...this.args);
      join(this.#run, withEnv(options));
      // Declared for --help alone: Yeoman's own parsing would keep only the last --set.
      for (const [name, { description, value, short }] of this.options.help ? Object.entries(initFlags) : []) {
        this.option(name, { type: value === undefined ? Boolean : String, description, alias: short });
      }
    }

    async prompting(): Promise<void> {
      if ((this.#run.leader ??= this) !== this) return;
      const { flags, names: chosen } = this.#run;
      markInterruption(this.env.adapter.signal);
      try {
        if (this.#isRoot()) refuseUnknownFlags(typedArguments());
        const prompter = flags.json ? undefined : terminalPrompter((questions) => this.prompt(questions as never));
        this.#complete = await prepareInit(await wholeToolkit(), {
          cwd: this.destinationRoot(),
          names: [...new Set(chosen)],
          flags,
          prompter,
          signal: this.env.adapter.signal,
        });
      } catch (error) {
        this.#report(failure(error));
      }
    }

    /** Yeoman has committed by now, so a composing parent's files count as the user's. */
    async end(): Promise<void> {
      if (this.#complete !== undefined) this.#report(await this.#complete().then(initReport).catch(failure));
    }

    #isRoot(): boolean {
      return this.env.rootGenerator() === this;
    }

    #report(outcome: Outcome): void {
      printOutcome(outcome, this.#run.flags);
      if (outcome.exitCode === 0) return;
      // Only an error stops a parent, and yo exits with its numeric code.
      if (!this.#isRoot())
        throw Object.assign(new Error("Keelson did not finish, for the reasons above."), { code: outcome.exitCode });
      process.exitCode = outcome.exitCode;
    }
  };
}
