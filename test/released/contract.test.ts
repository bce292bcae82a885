import { expect, it } from "vitest";
import { toolkit } from "../support/toolkit.ts";
import { exitCodes } from "../../lib/errors.ts";
import { allRules } from "../../lib/rules/catalogue.ts";
import { jsonSchema } from "../../lib/topology/schema.ts";
import manifest from "../../package.json" with { type: "json" };
import { keelson } from "../support/cli.ts";
import { folderWith, packageRoot } from "../support/folders.ts";
import { textsOf } from "../support/render.ts";
import released from "./contract.json" with { type: "json" };

// What the first release offered. Each list may grow, and nothing may leave it.

const lostFrom = (before, now) => before.filter((each) => !now.includes(each));

function keysOf(schema, above = "") {
  const own = Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => [
    above + key,
    ...keysOf(inner, `${above}${key}.`),
  ]);
  const repeated = [schema.additionalProperties, schema.items].filter((inner) => typeof inner === "object");
  const forms = [schema.anyOf, schema.oneOf, schema.allOf].flatMap((each) => each ?? []);
  return [
    ...own,
    ...repeated.flatMap((inner) => keysOf(inner, `${above}*.`)),
    ...forms.flatMap((form) => keysOf(form, above)),
  ];
}

it.each(Object.entries(released.flags))("keelson %s keeps its flags", async (command, flags) => {
  const { stdout } = await keelson(packageRoot, [...command.split(" "), "--help"]);

  expect(lostFrom(flags, stdout.match(/--[\w-]+/g))).toEqual([]);
});

it("keeps its rule ids, topology keys, templates, exports and exit codes", () => {
  expect({
    rules: lostFrom(
      released.rules,
      allRules(toolkit.generators).map(({ id }) => id),
    ),
    keys: lostFrom(released.keys, keysOf(jsonSchema(toolkit.generators))),
    templates: lostFrom(released.templates, Object.keys(toolkit.templates)),
    exports: lostFrom(released.exports, Object.keys(manifest.exports)),
  }).toEqual({ rules: [], keys: [], templates: [], exports: [] });
  expect(exitCodes).toMatchObject({ done: 0, findings: 1, refused: 2, writeFailed: 3, bug: 4, interrupted: 130 });
});

it("writes every path that it wrote for the reference platform", async () => {
  expect(lostFrom(released.paths, Object.keys(await textsOf(released.topology)))).toEqual([]);
});

it("keeps its JSON fields", async () => {
  const cwd = folderWith({ "keelson.yaml": "name: acme\nconsul: { datacenters: { dc1: {} } }", "a.yaml": "a: [" });
  const json = async (...args) => (await keelson(cwd, [...args, "--json"])).json;
  const text = expect.any(String);
  const planned = {
    exitCode: 0,
    findings: [],
    out: cwd,
    files: expect.arrayContaining([{ path: "README.md", status: text }]),
  };

  expect([await json("generate"), await json("check")]).toMatchObject([planned, planned]);
  expect(await json("lint", "a.yaml", "keelson.yaml")).toMatchObject({
    exitCode: 1,
    findings: [{ rule: text, severity: "error", file: "a.yaml", line: 1, message: text, fix: text }],
    checked: [{ path: "a.yaml", kind: text }],
    passedOver: ["keelson.yaml"],
  });
  expect(await json("explain", "output/stale")).toMatchObject({
    rules: [{ id: text, severity: text, reason: text, symptom: text, cause: text, fix: text }],
  });
});
