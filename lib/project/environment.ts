import { Refusal, refuseOnErrors, UnquotableText } from "../errors.ts";
import type { FilesContext, Generator } from "../generator.ts";
import { buildModels } from "../models/build.ts";
import type { Modelled } from "../models/build.ts";
import { combine } from "../models/declaration.ts";
import type { Declared } from "../models/declaration.ts";
import { presetContents } from "../presets/contents.ts";
import { extraFiles, misspeltPaths } from "../presets/extra-files.ts";
import { inherit } from "../presets/inheritance.ts";
import type { Inheritance, Surroundings } from "../presets/inheritance.ts";
import { policyFindings } from "../presets/policies.ts";
import { allRules } from "../rules/catalogue.ts";
import { finding, nowhere } from "../rules/finding.ts";
import type { Finding } from "../rules/finding.ts";
import type { RuleText } from "../rules/rule-text.ts";
import { topologyRules } from "../rules/topology-rules.ts";
import type { LazyToolkit } from "../toolkit.ts";
import type { KeyPath } from "../formats/key-path.ts";
import { layerOf } from "../topology/layer.ts";
import type { Layer, SettingsFile } from "../topology/layer.ts";
import { readNamedFiles } from "../topology/named-files.ts";
import type { EngineSettings, PrettierOptions } from "../topology/schema.ts";
import { checkTopology, sectionKeys } from "../topology/topology.ts";
import type { Topology } from "../topology/topology.ts";
import type { OutputFile } from "../render/output-file.ts";
import { createRenderer } from "../render/renderer.ts";
import type { Renderer } from "../render/renderer.ts";
import { Templates } from "../render/templates.ts";

export interface TopologyInput {
  /** Its path, which `extends` is relative to. */
  readonly file: string;
  readonly source: SettingsFile;
  /** From --set. */
  readonly settings: readonly Layer[];
  /** An environment's output folder, from the root of the project. */
  readonly folder?: string;
  /** Its name in .yo-rc.json, where that lists environments. */
  readonly environment?: string | undefined;
}

export interface RenderOptions extends Surroundings {
  readonly onProgress?: (activity: string) => void;
}

/** One topology, rendered. */
export interface Environment extends Pick<Inheritance, "layers" | "presets" | "schema"> {
  readonly topology: Topology;
  readonly modelled: Modelled;
  readonly declared: Declared;
  readonly files: readonly OutputFile[];
  readonly render: Renderer;
  /** Warnings about its presets. The others are in `modelled`. */
  readonly presetFindings: readonly Finding[];
}

function pathOfText(data: unknown, text: string, path: KeyPath = []): KeyPath | undefined {
  if (typeof data === "string")
    return data === text || (/[^\w./:@+=,-]/.test(data) && text.includes(data)) ? path : undefined;
  if (typeof data !== "object" || data === null) return undefined;
  for (const [key, value] of Object.entries(data)) {
    const child = [...path, Array.isArray(data) ? Number(key) : key];
    const found = key === text ? child : pathOfText(value, text, child);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Turns a quoter's complaint into a refusal that names the key which holds the text. */
export function refusingUnquotable<Result>(topology: Topology, render: () => Result): Result {
  try {
    return render();
  } catch (error) {
    if (!(error instanceof UnquotableText)) throw error;
    const path = pathOfText(topology.data, error.text);
    throw new Refusal([finding(topologyRules.unquotable, path ? topology.place(path) : nowhere, error.message)]);
  }
}

function fixesIn(files: readonly OutputFile[], generators: readonly Generator[]): RuleText[] {
  const named = new Set(files.flatMap((file) => file.content.match(/\([a-z0-9-]+\/[a-z0-9-]+\)/g) ?? []));
  return allRules(generators).filter((rule) => named.has(`(${rule.id})`));
}

export function teamStyleOf(topology: Topology): PrettierOptions | undefined {
  return (topology.data as Partial<EngineSettings>).prettier;
}

export async function formatted(
  files: readonly OutputFile[],
  options: PrettierOptions | undefined,
  applies: (file: OutputFile) => boolean,
): Promise<OutputFile[]> {
  if (!files.some(applies)) return [...files];
  const { inTeamStyle } = await import("../render/team-style.ts");
  return Promise.all(files.map((file) => (applies(file) ? inTeamStyle(file, options ?? {}) : file)));
}

/** From a topology to its files. It reads what the topology extends or names, and nothing else on disk. */
export async function renderEnvironment(
  input: TopologyInput,
  toolkit: LazyToolkit,
  options: RenderOptions,
): Promise<Environment> {
  const { generators } = options;
  const { layers, presets, schema } = inherit(input.source, input.file, options);
  const topology = checkTopology(
    [...layers, layerOf(input.source, schema), ...input.settings.map((layer) => layer.reread?.(schema) ?? layer)],
    schema,
    generators,
  );
  const contents = await presetContents(presets, toolkit.templates, options.cwd);
  const named = readNamedFiles(topology, generators, { cwd: options.cwd, topologyFile: input.file, inherited: layers });
  const modelled = buildModels(topology, generators, named);
  const breaches = policyFindings(presets, {
    ...input,
    environment: input.environment,
    topology,
    sections: sectionKeys(generators),
  });
  refuseOnErrors([...modelled.findings, ...contents.findings, ...breaches]);

  const templates = new Templates(toolkit.templates, contents.replacements, allRules(generators));
  const context: FilesContext = {
    models: modelled.context.models,
    folder: input.folder ?? ".",
    accepted: modelled.accepted,
    render: createRenderer(templates),
  };
  const active = [...modelled.active];
  const { declared, files, extras } = refusingUnquotable(topology, () => {
    const parts = new Map(active.map(([generator, model]) => [generator.name, generator.declare(model, context)]));
    const declarations = combine([...parts.values()]);
    const own = active.flatMap(([generator, model]) => {
      options.onProgress?.(`Rendering ${generator.name}`);
      return generator.files(model, context);
    });
    const summaries = new Map(generators.map(({ name, summary }) => [name, summary]));
    const overview = { ...declarations, parts, summaries, fixes: fixesIn(own, [...modelled.active.keys()]) };
    const all = [
      ...active.flatMap(([generator, model]) => generator.overviewFiles?.(model, overview, context) ?? []),
      ...own,
    ];
    const added = extraFiles(contents.extras, templates, topology.data, all);
    const more = generators.flatMap((generator) => generator.extraValidators?.(added, declarations.validators) ?? []);
    return {
      declared: { ...declarations, validators: [...declarations.validators, ...more] },
      files: all,
      extras: added,
    };
  });

  const style = teamStyleOf(topology);
  const replacesMarkdown = [...contents.replacements.keys()].some((name) => /\.md(\.hbs)?$/.test(name));
  const needsPrettier = (file: OutputFile): boolean =>
    file.bytes === undefined &&
    !declared.unformatted.some((folder) => file.path.startsWith(`${folder}/`)) &&
    (style !== undefined || (file.path.endsWith(".md") && (replacesMarkdown || extras.includes(file))));
  const finished = await formatted([...files, ...extras], style, needsPrettier);
  const presetFindings = [...contents.findings, ...misspeltPaths(presets, finished)];
  return {
    layers,
    presets,
    schema,
    topology,
    modelled,
    declared,
    files: finished,
    render: context.render,
    presetFindings,
  };
}
