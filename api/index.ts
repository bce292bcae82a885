import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { lazyToolkit } from "../generators/toolkit.ts";
import { check as checkProject } from "../lib/commands/check.ts";
import { generate as generateProject } from "../lib/commands/generate.ts";
import { lint as lintPaths } from "../lib/commands/lint.ts";
import { failure, resultOf } from "../lib/commands/result.ts";
import { KeelsonError } from "../lib/errors.ts";
import { driftOf } from "../lib/plan/drift.ts";
import { locateAndRender } from "../lib/project/locate-and-render.ts";
import type { Output } from "../lib/project/outputs.ts";
import { isBinary } from "../lib/render/output-file.ts";
import type { OutputFile } from "../lib/render/output-file.ts";
import { filesJson } from "../lib/report/files.ts";
import { ordered } from "../lib/rules/finding.ts";
import { displayPath } from "../lib/topology/text-file.ts";
import type * as Api from "./contract.d.ts";
import { checkOptions, generateOptions, lintOptions, locationOf, parsed, renderOptions } from "./options.ts";

async function settled<Data>(empty: Data, work: () => Promise<Api.Result & Data>): Promise<Api.Result & Data> {
  try {
    const result = await work();
    return { ...result, findings: ordered(result.findings) };
  } catch (error) {
    if (!(error instanceof KeelsonError)) throw error;
    return { ...empty, ...failure(error), findings: ordered(error.findings) };
  }
}

let lastWrite: Promise<unknown> = Promise.resolve();

/** A folder's lock tells processes apart, so the calls of one process take turns. */
function inTurn<Result>(write: () => Promise<Result>): Promise<Result> {
  const result = lastWrite.then(write);
  lastWrite = result.catch(() => {});
  return result;
}

function contentOf({ content, bytes }: OutputFile): string | Uint8Array {
  if (bytes === undefined) return content;
  return isUtf8(bytes) && !isBinary(content) ? bytes.toString() : bytes;
}

function filesOf(outputs: readonly Output[], cwd: string): Api.RenderedFile[] {
  const files = outputs.flatMap(({ name, folder, files: own }) =>
    own.map((file) => ({
      path: name === undefined ? file.path : posix.join(displayPath(folder, cwd), file.path),
      content: contentOf(file),
      mode: file.mode,
    })),
  );
  return files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
}

export const render: typeof Api.render = (options = {}) =>
  settled<Pick<Api.RenderResult, "files">>({ files: [] }, async () => {
    const { cwd, topology, ...flags } = parsed(renderOptions, options);
    // A topology that is named stands alone, and needs no place in the project that may be here.
    const location = topology === undefined ? {} : { ...locationOf(topology), out: "." };
    const { outputs, warnings } = await locateAndRender(lazyToolkit, cwd, { ...flags, ...location, isDetached: true });
    return { ...resultOf(warnings), files: filesOf(outputs, cwd) };
  });

export const generate: typeof Api.generate = (options = {}) =>
  settled<Pick<Api.ProjectResult, "files">>({ files: [] }, async () => {
    const { cwd, topology, ...rest } = parsed(generateOptions, options);
    const flags = { ...rest, ...locationOf(topology) };
    const { exitCode, findings, plans } = await inTurn(() => generateProject(lazyToolkit, cwd, flags));
    return { exitCode, findings, ...filesJson(plans, (file) => file.status) };
  });

export const check: typeof Api.check = (options = {}) =>
  settled<Pick<Api.ProjectResult, "files">>({ files: [] }, async () => {
    const { cwd, topology, ...flags } = parsed(checkOptions, options);
    const { exitCode, findings, plans } = await checkProject(lazyToolkit, cwd, { ...flags, ...locationOf(topology) });
    return { exitCode, findings, ...filesJson(plans, driftOf) };
  });

export const lint: typeof Api.lint = (options) =>
  settled<Omit<Api.LintResult, keyof Api.Result>>({ checked: [], passedOver: [], fixed: [] }, async () => {
    const { cwd, consulChart, ...request } = parsed(lintOptions, options);
    const generators = await lazyToolkit.generatorsFor();
    const run = (): ReturnType<typeof lintPaths> =>
      lintPaths(generators, cwd, { ...request, options: { consulChart } });
    const { exitCode, findings, checked, passedOver, fixes } = await (request.fix ? inTurn(run) : run());
    return { exitCode, findings, checked, passedOver, fixed: fixes?.fixed ?? [] };
  });
