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

type Listing = ReadonlyMap<string, Dirent>;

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
    if ("kind" in found) return found;
    if (!found.isFile()) return { kind: found.isSymbolicLink() ? "link" : "obstacle", at: path };
    // Most files are just as expected, and Node reads text much faster than bytes.
    if (expected !== undefined && this.#reading(path, (file) => readFileSync(file, "utf8")) === expected)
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
    return [...listing.values()].flatMap((entry) =>
      entry.isDirectory()
        ? this.filesUnder(`${folder}/${entry.name}`).map((path) => `${entry.name}/${path}`)
        : [entry.name],
    );
  }

  #reading<Result>(path: string, read: (file: string) => Result): Result {
    try {
      return read(inOutput(this.folder, path));
    } catch (error) {
      throw unreadable(error, this.shown(path));
    }
  }

  #find(path: string): Pick<Dirent, "isFile" | "isDirectory" | "isSymbolicLink"> | OnDisk {
    const listing = this.#list(posix.dirname(path));
    if ("kind" in listing) return listing;
    // On macOS and Windows, readme.md answers to README.md, and only the file system can say so.
    return (
      listing.get(posix.basename(path)) ??
      this.#reading(path, (file) => lstatSync(file, { throwIfNoEntry: false })) ?? { kind: "absent" }
    );
  }

  /** The user chose the output folder itself, so that one may be a link, as may those above it. */
  #findTop(folder: string): Stats | OnDisk {
    try {
      return statSync(join(this.folder, folder));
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
      if ("kind" in found) listing = found;
      else if (!found.isDirectory()) listing = { kind: found.isSymbolicLink() ? "link" : "obstacle", at: folder };
      else
        listing = new Map(
          this.#reading(folder, (path) => readdirSync(path, { withFileTypes: true })).map((entry) => [
            entry.name,
            entry,
          ]),
        );
      this.#listings.set(folder, listing);
    }
    return listing;
  }
}
