import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "../lazy-zod.ts";
import { systemCodeOf } from "../errors.ts";
import { answerSchema } from "./transcript.ts";

const keptSchema = z.object({
  names: z.array(z.string()),
  flags: z
    .object({
      from: z.string(),
      starter: z.string(),
      preset: z.array(z.string()).readonly(),
      set: z.array(z.string()).readonly(),
      env: z.string(),
      out: z.string(),
      keepNames: z.boolean(),
    })
    .partial(),
  /** The keys of each --set that was not kept. */
  withheld: z.array(z.string()),
  /** Files that were in the way, and that the user chose to import. */
  importing: z.array(z.string()),
  answers: z.array(answerSchema),
});

/** An interview that has not been written yet. */
export type KeptInterview = z.infer<typeof keptSchema>;

const longestKept = 30 * 24 * 60 * 60 * 1000;

export const usualAnswersFolder = (): string =>
  join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "keelson", "interviews");

/** Keeping answers is a courtesy, so a home folder that cannot be used, or a damaged file, stops nothing. */
function ifPossible<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch (error) {
    if (systemCodeOf(error) === undefined && !(error instanceof SyntaxError)) throw error;
    return undefined;
  }
}

/** The unfinished interviews of one command in one project, one for each environment. They are kept outside it. */
export class KeptInterviews {
  readonly #prefix: string;

  constructor(
    readonly folder: string,
    cwd: string,
    command: string,
  ) {
    this.#prefix = `${command}-${createHash("sha256").update(cwd).digest("hex").slice(0, 16)}`;
  }

  #file(env: string | undefined): string {
    return join(this.folder, `${this.#prefix}${env === undefined ? "" : `-${encodeURIComponent(env)}`}.json`);
  }

  /** That of `env`, or the newest if none is named. Every project's stale ones go on the way. */
  find(env: string | undefined): KeptInterview | undefined {
    return ifPossible(() => {
      const files = readdirSync(this.folder)
        .map((name) => join(this.folder, name))
        .map((file) => ({ file, age: Date.now() - statSync(file).mtimeMs }));
      for (const { file, age } of files) if (age > longestKept) rmSync(file, { force: true });
      const wanted = env === undefined ? join(this.folder, this.#prefix) : this.#file(env);
      const [newest] = files
        .filter(({ file, age }) => age <= longestKept && file.startsWith(wanted))
        .toSorted((one, other) => one.age - other.age);
      return newest && keptSchema.safeParse(JSON.parse(readFileSync(newest.file, "utf8"))).data;
    });
  }

  /** Says whether it could. */
  keep(interview: KeptInterview): boolean {
    const write = (): true => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(this.#file(interview.flags.env), JSON.stringify(keptSchema.parse(interview)), { mode: 0o600 });
      return true;
    };
    return ifPossible(write) ?? false;
  }

  discard(env: string | undefined): void {
    ifPossible(() => rmSync(this.#file(env), { force: true }));
  }
}
