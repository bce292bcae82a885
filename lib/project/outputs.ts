import { existsSync } from "node:fs";
import { Refusal, refuseOnErrors } from "../errors.ts";
import type { Generator } from "../generator.ts";
import type { PipelinePlace, RepositoryPart } from "../models/declaration.ts";
import { withProtection } from "../presets/extra-files.ts";
import { refusingUnquotable, renderEnvironment, formatted, teamStyleOf } from "./environment.ts";
import type { Environment, RenderOptions } from "./environment.ts";
import type { OutputFile } from "../render/output-file.ts";
import type { Finding } from "../rules/finding.ts";
import type { LazyToolkit } from "../toolkit.ts";
import { parseSource } from "../topology/layer.ts";
import type { Layer, SettingsFile } from "../topology/layer.ts";
import { topologySchema } from "../topology/schema.ts";
import { settingLayer } from "../topology/settings.ts";
import { displayPath, readTextFile } from "../topology/text-file.ts";
import { reportClashes } from "./clashes.ts";
import { neededGenerators } from "./needed-generators.ts";
import { homeOf, missingTopology } from "./project.ts";
import type { Project, Target } from "./project.ts";
import { pipelinePlace } from "./repository-root.ts";
import { parted, rootFiles, withPipelinePlaced, withShared } from "./shared-files.ts";

/** The files of one output folder. */
export interface Output {
  readonly folder: string;
  readonly files: readonly OutputFile[];
  /** Absent for the root of a repository with several environments, which holds only the shared files. */
  readonly environment: Environment | undefined;
  readonly name: string | undefined;
  /** The way to it from the top of its git repository, where its pipeline goes up there. */
  readonly below?: string | undefined;
}

export interface Rendered {
  readonly outputs: readonly Output[];
  readonly warnings: readonly Finding[];
}

export interface RenderFlags {
  readonly set?: readonly string[];
  readonly onProgress?: (activity: string) => void;
}

export interface RenderRequest extends RenderFlags {
  /** --set, parsed already. */
  readonly settings?: readonly Layer[];
  readonly drafts?: RenderOptions["drafts"];
  /** Set where the files are for no folder, so that no git repository decides where the pipeline goes. */
  readonly isDetached?: boolean;
}

function sourceOf({ topology: file }: Target, cwd: string, request: RenderRequest): SettingsFile {
  const draft = request.drafts?.get(file);
  if (draft !== undefined) return draft;
  if (!existsSync(file)) throw missingTopology(file, cwd);
  const shownAs = displayPath(file, cwd);
  return parseSource(readTextFile(file, shownAs), shownAs);
}

const folderOf = ({ environment, out }: Target, root: string): string =>
  environment === undefined ? "." : displayPath(out, root);

async function renderAll(
  project: Project,
  toolkit: LazyToolkit,
  request: RenderRequest,
): Promise<{ environments: Map<Target, Environment>; generators: readonly Generator[] }> {
  const { root: cwd, targets } = project;
  const refused: Finding[] = [];
  const note = (error: unknown): void => {
    if (!(error instanceof Refusal)) throw error;
    refused.push(...error.findings);
  };
  const sources = new Map<Target, SettingsFile>();
  for (const target of targets) {
    try {
      sources.set(target, sourceOf(target, cwd, request));
    } catch (error) {
      note(error);
    }
  }
  const hasSettings = (request.settings ?? request.set ?? []).length > 0;
  const generators = await (hasSettings ? toolkit.generatorsFor() : neededGenerators([...sources.values()], toolkit));
  const options = { cwd, schema: topologySchema(generators), generators, packageRoot: toolkit.packageRoot, ...request };
  const layers = request.settings ?? (request.set ?? []).map((setting) => settingLayer(setting, options.schema));
  const environments = new Map<Target, Environment>();
  for (const [target, source] of sources) {
    const { topology: file, environment, isSelected } = target;
    const input = { file, source, environment, settings: isSelected ? layers : [], folder: folderOf(target, cwd) };
    await renderEnvironment(input, toolkit, options).then((each) => environments.set(target, each), note);
  }
  refuseOnErrors(refused);
  return { environments, generators };
}

async function repositoryFiles(
  environments: ReadonlyMap<Target, Environment>,
  root: string,
  pipeline: PipelinePlace,
  generators: readonly Generator[],
): Promise<OutputFile[]> {
  const parts = [...environments].map(([target, { modelled, declared }]): RepositoryPart => {
    const folder = folderOf(target, root);
    return { folder, pipeline, models: modelled.context.models, report: modelled.context.report, declared };
  });
  const [first] = environments.values();
  if (first === undefined) return [];
  const files = refusingUnquotable(first.topology, () =>
    generators.flatMap((generator) => generator.repositoryFiles?.(parts, first.render) ?? []),
  );
  const style = teamStyleOf(first.topology);
  return formatted(files, style, () => style !== undefined);
}

/** Renders every environment, even when one is selected, since they share a pipeline and must not clash. */
export async function renderProject(
  project: Project,
  toolkit: LazyToolkit,
  request: RenderRequest = {},
): Promise<Rendered> {
  const { environments, generators } = await renderAll(project, toolkit, request);
  const named = new Map([...environments].map(([target, environment]) => [target.environment ?? "", environment]));
  reportClashes(named);
  const [only] = project.targets;
  const hasEnvironments = only?.environment !== undefined;
  const root = hasEnvironments || only === undefined ? project.root : only.out;
  const pipeline: PipelinePlace = request.isDetached ? { kind: "here" } : pipelinePlace(root, homeOf(project));
  const shared = await repositoryFiles(environments, project.root, pipeline, generators);
  const findings = [...environments].flatMap(([target, { modelled, presetFindings }]) =>
    [...modelled.findings, ...presetFindings].filter((each) => target.isSelected || each.severity === "error"),
  );
  refuseOnErrors(findings);

  const presets = [...environments.values()].flatMap((environment) => environment.presets);
  const atRoot = (files: readonly OutputFile[], environment?: Environment): Output => ({
    folder: root,
    name: undefined,
    environment,
    files: withPipelinePlaced(withProtection(withShared(files, shared), presets), pipeline),
    below: pipeline.kind === "top" ? pipeline.below : undefined,
  });
  const selected = [...environments].filter(([target]) => target.isSelected);
  if (!hasEnvironments)
    return { outputs: selected.map(([, environment]) => atRoot(environment.files, environment)), warnings: findings };

  const outputs = selected.map(([{ out, environment: name }, environment]): Output => {
    return { folder: out, name, environment, files: withProtection(parted(environment).own, environment.presets) };
  });
  const { files, warnings } = rootFiles(named);
  return { outputs: [...outputs, atRoot(files)], warnings: [...findings, ...warnings] };
}
