import { join } from "node:path";
import { refuseOnErrors } from "../errors.ts";
import { namingOf } from "../generator.ts";
import type { Naming } from "../merge/versions.ts";
import type { Output } from "../project/outputs.ts";
import type { Mapping } from "../formats/key-path.ts";
import { jsonText } from "../render/json.ts";
import { fingerprint, isLineList } from "../render/output-file.ts";
import type { OutputFile } from "../render/output-file.ts";
import { yamlText } from "../render/yaml.ts";
import type { Finding } from "../rules/finding.ts";
import type { LazyToolkit } from "../toolkit.ts";
import { partialSchema, schemaAfter } from "../topology/editor-schema.ts";
import { isInside } from "../topology/text-file.ts";
import type { WriteStep } from "../write/transaction.ts";
import { ownedAbove, stepsAbove } from "./above.ts";
import { Disk } from "./disk.ts";
import type { OnDisk } from "./disk.ts";
import { decide, notText } from "./file-plan.ts";
import type { FileVersions, PlannedFile } from "./file-plan.ts";
import { leftBehind } from "./findings.ts";
import { harmfulChanges } from "./harm.ts";
import { resembles, successorOf, withMovedBases } from "./moves.ts";
import { droppedWithEdits, inTheWay, obstruction } from "./refusals.ts";
import {
  basePath,
  lockPrefix,
  ownedPaths,
  recordedTopology,
  refuseNewerFormat,
  stateFormat,
  statePaths,
  textAt,
  theirLinesPath,
  usableBase,
} from "./state.ts";
import { stepFor, withExactForm } from "./steps.ts";
import type { FoundFile } from "./steps.ts";

export interface PlanOptions {
  readonly cwd: string;
  readonly toolkit: LazyToolkit;
  readonly force?: boolean;
  readonly adopt?: boolean;
  /** Absolute paths of files or folders whose edits are discarded. */
  readonly restore?: readonly string[];
  /** The topology that changes in an output folder are judged against. By default, the one recorded there. */
  readonly earlierTopology?: ((folder: string) => string | undefined) | undefined;
  /** Plans of the same outputs, made a moment ago. Merges and warnings are taken from them where the texts are the same. */
  readonly previews?: readonly Plan[] | undefined;
}

export interface Plan {
  readonly output: Output;
  readonly files: readonly PlannedFile[];
  readonly steps: readonly WriteStep[];
  readonly warnings: readonly Finding[];
  /** Those of the warnings that are about harm to what is running. */
  readonly harms: readonly Finding[];
  /** The record of the topology that it writes. */
  readonly topology: string | undefined;
  /** The topology that `harms` compare with. */
  readonly earlierTopology: string | undefined;
}

/** Once a file has taken its fallback it stays there, and it takes it only to spare a file of the user's. */
function placeOf(file: OutputFile, disk: Disk, owned: ReadonlySet<string>): string {
  if (file.fallbackPath === undefined || owned.has(file.path)) return file.path;
  const found = textAt(disk, file.path);
  // Above the output folder, a file that is much the same is another project's.
  const isOwn = file.path.startsWith("../") ? found === file.content : resembles(found, file.content);
  const isSpared = disk.read(file.path).kind !== "absent" && !isOwn;
  return isSpared || owned.has(file.fallbackPath) ? file.fallbackPath : file.path;
}

/** The schema that fits the topology beside this output, or at a root with environments, the one that they share. */
function editorSchemaFor({ environment }: Output, toolkit: LazyToolkit): string {
  if (environment?.layers.length === 0) return toolkit.editorSchema();
  const whole = JSON.parse(toolkit.editorSchema()) as Mapping;
  const inherited = environment?.layers.map(({ data }) => data) ?? [];
  const schema = environment ? schemaAfter(whole, inherited, environment.schema) : partialSchema(whole);
  // prettier leaves this folder alone, and its layout is slow to make for so large a file.
  return `${JSON.stringify(schema, undefined, 2)}\n`;
}

function stateSteps(
  disk: Disk,
  topology: string | undefined,
  hasOtherSteps: boolean,
  schema: () => string,
): WriteStep[] {
  const stepTo = (path: string, content: string | undefined): WriteStep[] =>
    textAt(disk, path) === content ? [] : [[{ path, content }]];
  const steps = [
    ...stepTo(statePaths.format, jsonText({ format: stateFormat })),
    ...stepTo(statePaths.ignore, `/${lockPrefix}*\n/pending/\n`),
    ...stepTo(statePaths.topology, topology),
  ];
  // The schema is for editors, and never a reason by itself to touch a project.
  const needsSchema = hasOtherSteps || steps.length > 0 || !disk.namesIn(statePaths.folder).includes("schema.json");
  return needsSchema ? [...steps, ...stepTo(statePaths.schema, schema())] : steps;
}

function contentOf(entry: OnDisk): string | undefined {
  if (entry.kind === "text") return entry.text;
  if (entry.kind === "binary") return fingerprint(entry.bytes);
  return entry.kind === "absent" ? undefined : notText;
}

function foundFile(path: string, render: string | undefined, isOwned: boolean, disk: Disk): FoundFile {
  const entry = disk.read(path, render);
  const text = contentOf(entry);
  const stored = isOwned ? usableBase(disk, path, render) : undefined;
  // One string in memory, and not two that are equal.
  const base = stored === text ? text : stored;
  const theirs = isLineList(path) ? textAt(disk, theirLinesPath(path)) : undefined;
  return { path, entry, render, base, recorded: base, disk: text, theirs };
}

function withSuccessors(files: readonly PlannedFile[], disk: Disk): PlannedFile[] {
  const created = files.filter(({ status }) => status === "created");
  const going = files.filter(({ render }) => render === undefined);
  return files.map((file) => {
    const successor = file.status === "orphaned" ? successorOf(file, going, created) : undefined;
    return successor === undefined ? file : { ...file, successor: disk.shown(successor) };
  });
}

const isSameMerge = (known: PlannedFile, { base, disk, rename }: FileVersions): boolean =>
  known.base === base && known.disk === disk && known.rename === undefined && rename === undefined;

async function planFiles(
  output: Output,
  disk: Disk,
  options: PlanOptions,
  preview: Plan | undefined,
): Promise<Pick<Plan, "files" | "steps">> {
  const merges = preview?.files.filter(({ status }) => status === "merged" || status === "conflicted");
  const mergesByPath = new Map(merges?.map((file) => [file.path, file]));
  const owned = new Set([...ownedPaths(disk), ...ownedAbove(disk, output.below)]);
  const rendered = new Map(output.files.map((file) => [placeOf(file, disk, owned), file]));
  const paths = [...new Set([...rendered.keys(), ...owned])].toSorted();
  const all = withMovedBases(paths.map((path) => foundFile(path, rendered.get(path)?.content, owned.has(path), disk)));
  const { format, topology, schema, ignore, journal, below } = statePaths;
  const refusals = [format, topology, schema, ignore, journal, below].flatMap((path) =>
    obstruction(disk, disk.read(path)),
  );
  const { force = false, adopt = false, restore = [] } = options;
  const naming = (): Promise<Naming> => options.toolkit.generatorsFor().then(namingOf);
  const files: PlannedFile[] = [];
  const steps: WriteStep[] = [];

  for (const found of all) {
    const { entry, theirs, path, base, disk: text, render, rename } = found;
    const versions = { path, base, disk: text, render, rename };
    const file = rendered.get(path);
    const overwrite = force || restore.some((chosen) => isInside(chosen, join(output.folder, path)));
    const shared = file === undefined ? isLineList(path) && !path.includes("/") : file.shared === true;
    const known = shared ? undefined : mergesByPath.get(path);
    const decided =
      known && isSameMerge(known, versions)
        ? known
        : await decide(versions, { overwrite, adopt, shared, theirs, naming });
    const decision = withExactForm(decided, found, file, disk);
    const shown = { shown: disk.shown(path), shownBase: disk.shown(basePath(path)), protectedBy: file?.protectedBy };
    // Spreading would give each file a shape of its own in V8, at a kilobyte each.
    const planned: PlannedFile = Object.assign(shown, versions, decision);
    const step = stepFor(planned, found, file);
    const blocked = [
      ...(file === undefined ? [] : obstruction(disk, entry)),
      ...(step.length === 0 ? [] : obstruction(disk, disk.read(basePath(path)))),
    ];
    refusals.push(...(blocked.length > 0 ? blocked : inTheWay(planned)));
    files.push(planned);
    if (step.length > 0) steps.push(step);
  }
  if (output.environment) refusals.push(...droppedWithEdits(output.environment.declared, files, disk));
  refuseOnErrors(refusals);
  return {
    files: withSuccessors(files, disk),
    steps: [...steps, ...stepsAbove(disk, output.below, [...rendered.keys()])],
  };
}

/** Compares an output with its baseline and the disk. It writes nothing, and refuses if the result cannot be written. */
export async function planOutput(output: Output, options: PlanOptions): Promise<Plan> {
  const { cwd, toolkit, earlierTopology: earlierIn = (folder) => recordedTopology(new Disk(folder, cwd)) } = options;
  const disk = new Disk(output.folder, cwd);
  refuseNewerFormat(disk);
  const preview = options.previews?.find((plan) => plan.output === output);
  const { files, steps } = await planFiles(output, disk, options, preview);

  const { environment } = output;
  const header = "The topology as last generated, with presets and defaults applied.";
  const topology = preview?.topology ?? (environment && yamlText(environment.topology.data, { header }));
  // A project's first environment takes over from what was generated at its root.
  const earlier = environment && (earlierIn(output.folder) ?? (output.name === undefined ? undefined : earlierIn(cwd)));
  const isChanged = environment && earlier !== undefined && earlier !== topology;
  const knownHarms = preview?.earlierTopology === earlier ? preview?.harms : undefined;
  const harms = knownHarms ?? (isChanged ? harmfulChanges(earlier, environment, await toolkit.generatorsFor()) : []);
  return {
    output,
    files,
    steps: [...steps, ...stateSteps(disk, topology, steps.length > 0, () => editorSchemaFor(output, toolkit))],
    warnings: [...harms, ...leftBehind(files, disk)],
    harms,
    topology,
    earlierTopology: earlier,
  };
}
