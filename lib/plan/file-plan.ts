import { markerIn } from "../merge/markers.ts";
import { afterRename } from "../merge/versions.ts";
import type { Naming, Rename } from "../merge/versions.ts";
import { isBinary } from "../render/output-file.ts";
import { decideShared } from "./line-lists.ts";

export type Status =
  | "unchanged"
  | "created"
  | "updated"
  | "merged"
  | "conflicted"
  | "edited"
  | "deleted"
  | "restored"
  | "adopted"
  | "removed"
  | "orphaned"
  | "in-the-way";

/** Stands for a link or a folder in the place of a file, which equals no base and no render. */
export const notText = "\0";

/** The three versions of a file. Each is undefined where there is none. */
export interface FileVersions {
  readonly path: string;
  readonly base: string | undefined;
  readonly disk: string | undefined;
  readonly render: string | undefined;
  /** Set where the file was moved here, and `base` is the one from its old path. */
  readonly rename?: Rename | undefined;
}

export interface FilePolicy {
  /** Discard edits. */
  readonly overwrite: boolean;
  /** Keep a file that is in the way, as an edit. */
  readonly adopt: boolean;
  readonly shared: boolean;
  /** For a shared list, the lines that are on record as the user's. */
  readonly theirs?: string | undefined;
  /** A function, because it loads every generator and only a merge needs it. */
  naming(): Promise<Naming>;
}

export interface Decision {
  readonly status: Status;
  /** What the disk holds afterwards. */
  readonly result: string | undefined;
  /** Set where the file and its base stay as they are, until the user has resolved its conflict markers. */
  readonly isWaiting?: true;
  /** Why the edited file did not parse, which may be the cause of its conflict. */
  readonly problem?: string | undefined;
  /** What is generated that an adopted file does not have. */
  readonly lacks?: readonly string[];
  /** For a shared list, the lines to record as the user's. */
  readonly theirs?: string | undefined;
  /** Set where the text is right, and the file is written again for this. */
  readonly reform?: "mode" | "bytes";
}

export interface PlannedFile extends FileVersions, Decision {
  /** Its path and its base's, as the user would type them. */
  readonly shown: string;
  readonly shownBase: string;
  /** For an orphan, the file that this run makes in its place. */
  readonly successor?: string;
  /** Where a preset forbids editing and deleting it. */
  readonly protectedBy?: string | undefined;
}

function decideOrphan({ base, disk }: FileVersions): Decision {
  return disk === undefined || disk === base
    ? { status: "removed", result: undefined }
    : { status: "orphaned", result: disk };
}

export async function decide(versions: FileVersions, policy: FilePolicy): Promise<Decision> {
  const { path, base, disk, render } = versions;
  const isShared = policy.shared && disk !== undefined && !isBinary(disk) && !isBinary(render);
  // A list that is all Keelson's is an ordinary file.
  if (isShared && (policy.theirs !== undefined || disk !== (render ?? base)))
    return decideShared(versions, policy.theirs, policy.overwrite);
  if (render === undefined) return decideOrphan(versions);
  if (disk === render) return { status: base === undefined ? "adopted" : "unchanged", result: disk };
  if (disk === undefined && base === undefined) return { status: "created", result: render };
  if (disk === base) return { status: "updated", result: render };
  if (policy.overwrite) return { status: "restored", result: render };
  if (disk === undefined) return { status: "deleted", result: undefined };
  if (base === undefined) {
    if (!policy.adopt) return { status: "in-the-way", result: disk };
    if (isBinary(disk) || isBinary(render)) return { status: "adopted", result: disk };
    const { lacking } = await import("../merge/lacking.ts");
    return { status: "adopted", result: disk, lacks: await lacking(path, disk, render, await policy.naming()) };
  }
  if (base === render) return { status: markerIn(disk, render) ? "conflicted" : "edited", result: disk };
  if ([base, disk, render].some(isBinary)) return { status: "conflicted", result: disk, isWaiting: true };
  const { mergeText, problemIn } = await import("../merge/merge.ts");
  const texts = { base, yours: disk, generated: render };
  const renamed = versions.rename ? afterRename(texts, versions.rename) : texts;
  const result = await mergeText(path, renamed, await policy.naming());
  if (result === undefined) return { status: "conflicted", result: disk, isWaiting: true };
  if (markerIn(result, render) === undefined) return { status: "merged", result };
  return { status: "conflicted", result, problem: await problemIn(path, texts) };
}
