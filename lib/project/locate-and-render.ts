import { join } from "node:path";
import type { LazyToolkit } from "../toolkit.ts";
import { parseSource } from "../topology/layer.ts";
import type { SettingsFile } from "../topology/layer.ts";
import { standardInput, textOfBytes } from "../topology/text-file.ts";
import { renderProject } from "./outputs.ts";
import type { Rendered, RenderFlags, RenderRequest } from "./outputs.ts";
import { locateProject } from "./project.ts";
import type { LocationFlags } from "./project.ts";

export interface ProjectFlags extends LocationFlags, RenderFlags {
  /** A topology that is in no file. What it extends is relative to the current folder. */
  readonly source?: SettingsFile | undefined;
  readonly isDetached?: RenderRequest["isDetached"];
}

const pipedName = "<stdin>";

async function pipedTopology(): Promise<SettingsFile> {
  return parseSource(textOfBytes(await standardInput(), pipedName), pipedName);
}

/** Renders the project that a command's flags name. */
export async function locateAndRender(toolkit: LazyToolkit, cwd: string, flags: ProjectFlags): Promise<Rendered> {
  const request = { set: flags.set, onProgress: flags.onProgress, isDetached: flags.isDetached };
  const source = flags.source ?? (flags.topology === "-" ? await pipedTopology() : undefined);
  if (source === undefined) return renderProject(locateProject(cwd, flags), toolkit, request);
  const project = locateProject(cwd, { ...flags, topology: pipedName });
  return renderProject(project, toolkit, { ...request, drafts: new Map([[join(cwd, pipedName), source]]) });
}
