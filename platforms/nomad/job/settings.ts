import * as z from "../../../lib/lazy-zod.ts";
import { isMapping, valueAt } from "../../../lib/formats/key-path.ts";
import type { KeyPath, Mapping } from "../../../lib/formats/key-path.ts";
import { KeyList } from "../../../lib/rules/keys.ts";
import { passThrough, word } from "../../../lib/topology/fields.ts";
import text from "./keys.txt?raw";

// `nomadJob`: the pass-through of a generated job.

export const variableName = word(/^[A-Za-z_]\w*$/, "letters, digits and underscores");
export const taskFile = word(/^(local|secrets)(\/\w[\w.-]*)+$/, "a path such as secrets/key.pem");

export const nomadJob = z
  .strictObject({
    job: passThrough.optional().describe("For the `job` block, such as `priority`, `constraint` or `update`."),
    group: passThrough.optional().describe("For the `group` block, such as `name`, `network` or `volume`."),
    task: passThrough.optional().describe("For the `task` block, such as `name`, `env`, `template` or `config`."),
    secretEnv: z
      .array(variableName)
      .optional()
      .describe("Environment variables whose values the task reads from a Nomad variable. The README stores them."),
    secretFiles: z.array(taskFile).optional().describe("Files that the task reads from that variable."),
  })
  .optional();

export type NomadJob = NonNullable<z.infer<typeof nomadJob>>;

const isScalar = (value: unknown): boolean => ["string", "number", "boolean"].includes(typeof value);

export const jobKeys = new KeyList({
  text,
  types: {
    text: { expected: "text", fits: (value) => typeof value === "string" },
    string: { expected: "text", fits: isScalar },
    texts: { expected: "a map of text", fits: (value) => isMapping(value) && Object.values(value).every(isScalar) },
    map: {
      expected: "a map, or for a block that may repeat a list of maps",
      fits: (value, { flags }) => (flags.includes("repeatable") ? [value].flat() : [value]).every(isMapping),
    },
  },
});

/** The blocks at a path, where a lone map stands for a list of one. */
export const blocksAt = (settings: unknown, ...path: KeyPath): Mapping[] =>
  [valueAt(settings, path)].flat().filter(isMapping);

export interface PassedPort {
  readonly label: string;
  /** The port that the program listens on. */
  readonly inside: number;
  /** The client's port, unless Nomad chooses it. */
  readonly outside: number | undefined;
}

export function passedPorts(settings: NomadJob | undefined): PassedPort[] {
  return blocksAt(settings, "group", "network", "port")
    .flatMap((ports) => Object.entries(ports))
    .map(([label, port]) => {
      const [to, outside] = ["to", "static"].map((key) => Number(valueAt(port, [key])) || undefined);
      return { label, inside: to ?? outside ?? 0, outside };
    });
}

/** The passed port that takes the place of Keelson's for this number. */
export const passedPortFor = (settings: NomadJob | undefined, number: number): PassedPort | undefined =>
  passedPorts(settings).find(({ inside }) => inside === number);

export const passedTags = (settings: NomadJob | undefined): string[] =>
  ["group", "task"]
    .flatMap((level) => blocksAt(settings, level, "service"))
    .flatMap(({ tags }) => [tags ?? []].flat().map(String));

/** A `{{ }}` of Nomad's templates, on one line. */
export const templateAction = /\{\{[^{}\n\r]*\}\}/.source;

export const runTimeAddress = word(
  new RegExp(`^([\\w.:/[\\]-]|${templateAction})+$`),
  "an address, in which Nomad's template may fill in {{ }}",
);

export const imageTag = word(
  /^\w[\w.-]{0,127}(@sha256:[\da-f]{64})?$/,
  "an image's tag, with or without a digest",
).optional();

/** Whether a tag names another release than `version`, so that a change of version would do nothing. */
export function isOtherRelease(tag: string | undefined, version: string): boolean {
  const [, release] = /^v?(\d+(?:\.\d+){0,2})(?![\w.])/.exec(tag ?? "") ?? [];
  return release !== undefined && !`${version}.`.startsWith(`${release}.`);
}
