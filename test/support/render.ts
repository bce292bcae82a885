import { check as isPrettier, getFileInfo } from "prettier";
import { parse as parseToml } from "smol-toml";
import { expect } from "vitest";
import { parseAllDocuments } from "yaml";
import { toolkit } from "./toolkit.ts";
import { Refusal } from "../../lib/errors.ts";
import { lintTexts } from "../../lib/lint/lint.ts";
import { formatByName, parseAs } from "../../lib/formats/parse.ts";
import { Source } from "../../lib/formats/source.ts";
import { harmfulChanges } from "../../lib/plan/harm.ts";
import { renderProject } from "../../lib/project/outputs.ts";
import { yamlText } from "../../lib/render/yaml.ts";
import { parseSource } from "../../lib/topology/layer.ts";
import { folderWith, packageRoot } from "./folders.ts";

/** The output of a topology, with no check of it. */
export async function rendered(topology, set = []) {
  const text = typeof topology === "string" ? topology : yamlText({ name: "acme", ...topology });
  const file = `${packageRoot}/keelson.yaml`;
  const project = {
    root: packageRoot,
    targets: [{ environment: undefined, topology: file, out: packageRoot, isSelected: true }],
  };
  const { outputs, warnings } = await renderProject(project, toolkit, {
    set,
    drafts: new Map([[file, parseSource(text, "keelson.yaml")]]),
  });
  return { ...outputs[0], warnings };
}

/** The files of a topology, as path to text, with no check of them. */
export async function textsOf(topology, set = []) {
  return Object.fromEntries((await rendered(topology, set)).files.map((file) => [file.path, file.content]));
}

/** Lints files given as path to text. */
export function lint(files, options = {}) {
  return lintTexts(
    Object.entries(files).map(([path, text]) => ({ path, text })),
    toolkit.generators,
    options,
  );
}

/** Renders YAML text, or an object to which `name: acme` is added. The output must lint clean. */
export async function render(topology, set = []) {
  const { files, environment, warnings } = await rendered(topology, set);
  const texts = Object.fromEntries(files.map((file) => [file.path, file.content]));
  const alreadyWarned = new Set(warnings.map((warning) => warning.rule));
  const { findings } = await lint(texts);
  expect(
    findings.filter((each) => each.severity === "error" || !alreadyWarned.has(each.rule)),
    "lint findings in the output",
  ).toEqual([]);
  const text = (path) => texts[path] ?? expect.fail(`No ${path} among ${Object.keys(texts).join(", ")}`);
  return {
    files,
    paths: Object.keys(texts),
    warnings,
    declared: environment.declared,
    models: environment.modelled.context.models,
    text,
    /** The first document of a YAML or JSON file, as a YAML 1.1 reader such as Helm sees it. */
    yaml: (path) => parseAllDocuments(text(path), { version: "1.1" })[0].toJS(),
    manifests: (path) => parseAllDocuments(text(path), { version: "1.1" }).map((document) => document.toJS()),
    /** An HCL or TOML file's data, as parsers other than Keelson's own read it. */
    data: async (path) =>
      path.endsWith(".toml")
        ? structuredClone(parseToml(text(path)))
        : (await import("@cdktn/hcl2json")).parse(path, text(path)),
    /** Writes the output to a new folder, and returns that. */
    write: () => folderWith(Object.fromEntries(files.map((file) => [file.path, file]))),
  };
}

/** The errors that a topology is refused with. */
export async function refusalOf(topology, set = []) {
  const error = await rendered(topology, set).then(
    () => expect.fail("The topology was accepted"),
    (thrown) => thrown,
  );
  if (!(error instanceof Refusal)) throw error;
  return error.findings.filter((each) => each.severity === "error");
}

/** All that a topology raises, whether it is refused or only warned about. */
export function findingsOf(topology) {
  const refused = (error) => (error instanceof Refusal ? error.findings : Promise.reject(error));
  return rendered(topology).then(({ warnings }) => warnings, refused);
}

/** The warnings for regenerating with another topology. */
export async function changeWarnings(before, after) {
  const earlier = yamlText((await rendered(before)).environment.topology.data);
  return harmfulChanges(earlier, (await rendered(after)).environment, toolkit.generators);
}

export const ruleIds = (findings) => findings.map((each) => each.rule);

const knownGood = new Set();

/** Every file parses in its own language, and is as prettier would print it. */
export async function expectWellFormed({ files, declared }) {
  for (const { path, content } of files) {
    expect(content, path).toMatch(/\n$/);
    if (declared.unformatted.some((folder) => path.startsWith(`${folder}/`))) continue;
    if (knownGood.has(path + content)) continue;
    const format = formatByName(path);
    if (format) expect((await parseAs(format, new Source(path, content))).problems, path).toEqual([]);
    const { inferredParser: parser } = await getFileInfo(path, { resolveConfig: false });
    if (parser) expect(await isPrettier(content, { parser }), `prettier would change ${path}:\n${content}`).toBe(true);
    knownGood.add(path + content);
  }
}
