import { lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import type { Dirent, Stats } from "node:fs";
import { join, posix } from "node:path";
import { systemCodeOf } from "../errors.ts";
import { decode } from "../formats/decode.ts";
import { displayPath, unreadable } from "../topology/text-file.ts";

export type OnDisk =
  | { readonly kind: "absent" }
  /** `text` has LF line ends and no byte-order mark. */
  | { readonly kind: "text"; readonly text: string; readonly usesCrlf: boolean }
  | { readonly kind: "binary"; readonly bytes: Buffer }
  /** `at` is the path or one of its parents. */
  | { readonly kind: "link" | "obstacle"; readonly at: string };

type Entry = "file" | "folder" | "link" | "obstacle";
type Listing = ReadonlyMap<string, Entry>;

function entryOf(found: Dirent | Stats): Entry {
  if (found.isFile()) return "file";
  if (found.isDirectory()) return "folder";
  return found.isSymbolicLink() ? "link" : "obstacle";
}

const blocking = (entry: Entry, at: string): OnDisk => ({ kind: entry === "link" ? "link" : "obstacle", at });

const hasDotStep = (path: string): boolean => /^\.\.?(\/|$)/.test(path);

/** `join` for a path that Keelson made. Normalising each one took a twentieth of a run, and Windows takes slashes too. */
export const inOutput = (out: string, path: string): string => (hasDotStep(path) ? join(out, path) : `${out}/${path}`);

/** A read-only view of an output folder that never follows a link. Each folder is listed once. */
export class Disk {
  readonly #shownFolder: string;
  readonly #listings = new Map<string, Listing | OnDisk>();

  constructor(
    readonly folder: string,
    cwd: string,
  ) {
    this.#shownFolder = displayPath(folder, cwd);
  }

  shown(path: string): string {
    if (hasDotStep(path)) return posix.join(this.#shownFolder, path);
    return this.#shownFolder === "." ? path : `${this.#shownFolder}/${path}`;
  }

  /** Text that equals `expected` is given as that very string, so that a large project is in memory only once. */
  read(path: string, expected?: string): OnDisk {
    const found = this.#find(path);
    if (typeof found === "object") return found;
    if (found !== "file") return blocking(found, path);
    // Most files are just as expected, and Node reads text much faster than bytes. It gives U+FFFD for a damaged byte.
    if (
      expected?.includes("\uFFFD") === false &&
      this.#reading(path, (file) => readFileSync(file, "utf8")) === expected
    )
      return { kind: "text", text: expected, usesCrlf: false };
    const bytes = this.bytesOf(path);
    const { text, usesCrlf, damagedLine } = decode(bytes);
    if (damagedLine !== undefined) return { kind: "binary", bytes };
    return { kind: "text", text: text === expected ? expected : text, usesCrlf };
  }

  bytesOf(path: string): Buffer {
    return this.#reading(path, (file) => readFileSync(file));
  }

  /** Windows has no such bit, so there no file lacks it. */
  isExecutable(path: string): boolean {
    return process.platform === "win32" || (this.#reading(path, (file) => statSync(file)).mode & 0o100) !== 0;
  }

  namesIn(folder: string): string[] {
    const listing = this.#list(folder);
    return "kind" in listing ? [] : [...listing.keys()];
  }

  /** Every file below `folder`, relative to it. */
  filesUnder(folder: string): string[] {
    const listing = this.#list(folder);
    if ("kind" in listing) return [];
    return [...listing.keys()].flatMap((name) =>
      listing.get(name) === "folder" ? this.filesUnder(`${folder}/${name}`).map((path) => `${name}/${path}`) : name,
    );
  }

  #reading<Result>(path: string, read: (file: string) => Result): Result {
    try {
      return read(inOutput(this.folder, path));
    } catch (error) {
      throw unreadable(error, this.shown(path));
    }
  }

  #find(path: string): Entry | OnDisk {
    const slash = path.lastIndexOf("/");
    const listing = this.#list(slash === -1 ? "." : path.slice(0, slash));
    if ("kind" in listing) return listing;
    const listed = listing.get(path.slice(slash + 1));
    if (listed !== undefined) return listed;
    // On macOS and Windows, readme.md answers to README.md, and only the file system can say so.
    const stats = this.#reading(path, (file) => lstatSync(file, { throwIfNoEntry: false }));
    return stats === undefined ? { kind: "absent" } : entryOf(stats);
  }

  /** The user chose the output folder itself, so that one may be a link, as may those above it. */
  #findTop(folder: string): Entry | OnDisk {
    try {
      return entryOf(statSync(join(this.folder, folder)));
    } catch (error) {
      if (systemCodeOf(error) === "ENOENT") return { kind: "absent" };
      if (systemCodeOf(error) === "ENOTDIR") return { kind: "obstacle", at: "." };
      throw unreadable(error, this.shown("."));
    }
  }

  #list(folder: string): Listing | OnDisk {
    let listing = this.#listings.get(folder);
    if (listing === undefined) {
      const found = /^(\.\.\/)*\.\.?$/.test(folder) ? this.#findTop(folder) : this.#find(folder);
      if (typeof found === "object") listing = found;
      else if (found !== "folder") listing = blocking(found, folder);
      else
        listing = new Map(
          this.#reading(folder, (path) => readdirSync(path, { withFileTypes: true })).map((entry) => [
            entry.name,
            entryOf(entry),
          ]),
        );
      this.#listings.set(folder, listing);
    }
    return listing;
  }
}
