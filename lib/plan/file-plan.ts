import { conflictLine } from "./markers.ts";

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

/** The three versions of a file. Each is undefined where there is none. */
export interface FileVersions {
  readonly path: string;
  readonly base: string | undefined;
  readonly disk: string | undefined;
  readonly render: string | undefined;
}

export interface FilePolicy {
  /** Discard edits. */
  readonly overwrite: boolean;
  /** Keep a file that is in the way, as an edit. */
  readonly adopt: boolean;
  readonly shared: boolean;
}

export interface Decision {
  readonly status: Status;
  /** What the disk holds afterwards. */
  readonly result: string | undefined;
}

const linesOf = (text: string | undefined): string[] => (text ? text.replace(/\n$/, "").split("\n") : []);

/** In a list that the user shares, Keelson adds its new lines and takes back its old ones. */
function decideShared({ base, disk, render }: FileVersions, overwrite: boolean): Decision {
  const [before, now] = [new Set(linesOf(base)), linesOf(render)];
  const kept = linesOf(disk).filter((line) => !before.has(line) || now.includes(line));
  const added = now.filter((line) => !kept.includes(line) && (overwrite || !before.has(line)));
  if (added.length > 0 || kept.length < linesOf(disk).length) {
    return { status: "updated", result: [...kept, ...added].map((line) => `${line}\n`).join("") };
  }
  return { status: now.every((line) => kept.includes(line)) ? "unchanged" : "edited", result: disk };
}

function decideOrphan({ base, disk }: FileVersions): Decision {
  return disk === undefined || disk === base
    ? { status: "removed", result: undefined }
    : { status: "orphaned", result: disk };
}

export async function decide(versions: FileVersions, policy: FilePolicy): Promise<Decision> {
  const { path, base, disk, render } = versions;
  if (render === undefined) return decideOrphan(versions);
  if (disk === render) return { status: base === undefined ? "adopted" : "unchanged", result: disk };
  if (disk === undefined && base === undefined) return { status: "created", result: render };
  if (disk !== undefined && policy.shared) return decideShared(versions, policy.overwrite);
  if (disk === base) return { status: "updated", result: render };
  if (policy.overwrite) return { status: "restored", result: render };
  if (disk === undefined) return { status: "deleted", result: undefined };
  if (base === undefined) return { status: policy.adopt ? "adopted" : "in-the-way", result: disk };
  if (base === render) return { status: conflictLine(disk) ? "conflicted" : "edited", result: disk };
  const { mergeText } = await import("./merge.ts");
  const result = await mergeText(path, { base, yours: disk, generated: render });
  return { status: conflictLine(result) ? "conflicted" : "merged", result };
}
