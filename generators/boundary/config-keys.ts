import { nearest } from "../../lib/rules/nearest.ts";
import { asBoolean } from "../../lib/topology/normalise.ts";
import list from "./config-keys.txt?raw";

export interface KnownKey {
  readonly types: readonly string[];
  readonly note: string | undefined;
}

let parsed: ReadonlyMap<string, KnownKey> | undefined;

function knownKeys(): ReadonlyMap<string, KnownKey> {
  parsed ??= new Map(
    list
      .split("\n")
      .filter((line) => line !== "" && !line.startsWith("#"))
      .map((line) => line.split("\t"))
      .map(([path = "", types = "", note]) => [path, { types: types.split("|"), note }]),
  );
  return parsed;
}

/** A `block` is a dotted path such as "controller.database" or "kms.transit", and "" is the top of the file. */
export const inBlock = (block: string, key: string): string => (block === "" ? key : `${block}.${key}`);

export function knownKey(block: string, key: string): KnownKey | undefined {
  if (/[.*]/.test(key)) return undefined;
  return (
    knownKeys().get(inBlock(block, key)) ?? (block.startsWith("kms.") ? knownKeys().get(`kms.*.${key}`) : undefined)
  );
}

/** Reads `yes` and a quoted number as the key's type, which the schema cannot do for a pass-through. */
export function typedValue(block: string, key: string, value: unknown): unknown {
  const types = knownKey(block, key)?.types ?? [];
  if (typeof value !== "string") return value;
  if (types.includes("bool")) return asBoolean(value) ?? value;
  return types.includes("int") && /^(0|[1-9]\d*)$/.test(value) ? Number(value) : value;
}

export const isTrue = (value: unknown): boolean => /^(true|t|1)$/i.test(String(value));

export function keysIn(block: string): string[] {
  const prefix = inBlock(block, "");
  return [...knownKeys().keys()]
    .filter((path) => path.startsWith(prefix) && !path.includes(".", prefix.length))
    .map((path) => path.slice(prefix.length));
}

/** Blocks whose keys the user chooses. */
export const isFreeForm = (block: string): boolean =>
  /^(worker\.tags|listener\.custom_\w+_response_headers)/.test(block);

export function isSecret(block: string, key: string): boolean {
  if (block.startsWith("kms"))
    return /^(token|key|access_key|secret_key|session_token|access_secret|client_secret|credentials|api_key)$/.test(
      key,
    );
  return /^(controller\.(license|database\.(migration_)?url)|worker\.controller_generated_activation_token)$/.test(
    inBlock(block, key),
  );
}

/** What to write in place of an unknown key, where that is clear. */
export function remedyFor(block: string, key: string): string | undefined {
  const here = nearest(key, [...keysIn(block), ...(block.startsWith("kms.") ? keysIn("kms.*") : [])]);
  if (here !== undefined) return `Did you mean "${here}"?`;
  const homes = ["", "controller", "controller.database", "worker", "listener", "events"];
  const home = homes.find((each) => knownKey(each, key) !== undefined);
  if (home !== undefined) return `It belongs ${home === "" ? "at the top level" : `in the ${home} block`}.`;
  const event = block === "" ? nearest(key, keysIn("events")) : undefined;
  return event === undefined ? undefined : `Did you mean "${event}", in the events block?`;
}
