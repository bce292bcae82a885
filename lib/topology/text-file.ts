import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { Refusal, systemCodeOf } from "../errors.ts";
import { finding, inFile } from "../rules/finding.ts";
import { topologyRules } from "../rules/topology-rules.ts";
import { limits } from "./limits.ts";

function encodingOf(bytes: Uint8Array): string | undefined {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return "utf-16be";
  return isUtf8(bytes) ? "utf-8" : undefined;
}

/** Text as editors save it, without its byte-order mark and with LF line ends. Undefined for anything else. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const encoding = encodingOf(bytes);
  if (encoding === undefined) return undefined;
  const text = new TextDecoder(encoding).decode(bytes);
  return text.includes("\0") ? undefined : text.replace(/\r\n?/g, "\n");
}

/** The path as the user would type it, with forward slashes on every system. */
export function displayPath(path: string, cwd: string): string {
  const fromHere = relative(cwd, path) || ".";
  return (fromHere.startsWith(`..${sep}..`) ? path : fromHere).split(sep).join("/");
}

export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps !== ".." && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}

const causes: Record<string, string> = {
  ENOENT: "There is no such file.",
  ENOTDIR: "There is no such file.",
  EISDIR: "This is a folder, not a file.",
  EACCES: "Permission to read it is denied.",
};

export function unreadable(error: unknown, shownAs: string): unknown {
  const code = systemCodeOf(error);
  if (code === undefined) return error;
  const message = causes[code] ?? `It cannot be read (${code}).`;
  return new Refusal([
    finding(topologyRules.unreadable, inFile(shownAs), message, { fix: "Check the path and its permissions." }),
  ]);
}

export function readTextFile(path: string, shownAs: string): string {
  let bytes: Buffer;
  try {
    if (statSync(path).size > limits.fileBytes) {
      const message = `The file is larger than ${limits.fileBytes / 1024} KiB.`;
      throw new Refusal([finding(topologyRules.limit, inFile(shownAs), message)]);
    }
    bytes = readFileSync(path);
  } catch (error) {
    throw unreadable(error, shownAs);
  }
  const text = decodeText(bytes);
  if (text !== undefined) return text;
  const line =
    bytes
      .toString()
      .split("\n")
      .findIndex((each) => /[\0\uFFFD]/.test(each)) + 1;
  const place = inFile(shownAs, line || null);
  throw new Refusal([
    finding(topologyRules.unreadable, place, "The file is not UTF-8 or UTF-16 text.", { fix: "Save it as UTF-8." }),
  ]);
}
