import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { listed } from "../../generators/list.ts";
import { lazyToolkit } from "../../generators/toolkit.ts";
import { failure } from "../../lib/commands/result.ts";
import { locateAndRender } from "../../lib/project/locate-and-render.ts";
import { folderWith, packageRoot } from "../support/folders.ts";
import { project } from "../support/project.ts";
import { generators, toolkit } from "../support/toolkit.ts";

const example = (name) => parse(readFileSync(join(packageRoot, "examples", name), "utf8"));

async function loadedFor(topology, flags) {
  const loaded = new Set();
  async function generatorsFor(keys) {
    const chosen = await lazyToolkit.generatorsFor(keys);
    for (const { name } of chosen) loaded.add(name);
    return chosen;
  }
  await project({ "keelson.yaml": JSON.stringify(topology) }, { ...lazyToolkit, generatorsFor }).generate(flags);
  return [...loaded];
}

const site = { name: "acme", probeAuth: { web: { image: "httpd:2.4.68" } } };

it("lists each generator under its own key", () => {
  expect(listed.map(({ key }) => key)).toEqual(generators.map(({ key }) => key));
});

it("loads only the generators whose sections the topology has", async () => {
  expect(await loadedFor(site)).toEqual(["app", "probe-auth"]);
});

it.each([
  ["a misspelt section", { ...site, consol: {} }, {}],
  ["`allow`", { ...site, allow: ["consul/anonymous-dns"] }, {}],
  ["--set", site, { set: ["terraform={}"] }],
])("loads them all for %s", async (_, topology, flags) => {
  expect(await loadedFor(topology, flags)).toHaveLength(generators.length);
});

it.each(readdirSync(join(packageRoot, "examples")))(
  "gives the files and findings that all would, for %s and for it less any one section",
  async (name) => {
    const whole = example(name);
    for (const dropped of [undefined, ...generators.map(({ key }) => key).filter((key) => key in whole)]) {
      const cwd = folderWith({ "keelson.yaml": JSON.stringify({ ...whole, [dropped]: undefined }) });
      const outcome = (kit) =>
        locateAndRender(kit, cwd, {}).then(({ outputs, warnings }) => [outputs[0].files, warnings], failure);

      expect(await outcome(lazyToolkit), `without ${dropped}`).toEqual(await outcome(toolkit));
    }
  },
);

it("leaves the rules about a kind of document to one generator, so that none is missed", () => {
  const judges = new Map();
  for (const { name, rules } of generators)
    for (const { kind, key } of rules.flatMap(({ detectors = [] }) => detectors))
      judges.set(kind ?? key, new Set(judges.get(kind ?? key)).add(name));

  expect([...judges].filter(([, names]) => names.size > 1)).toEqual([]);
});
