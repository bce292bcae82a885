import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { generators } from "../support/toolkit.ts";
import { allRules } from "../../lib/rules/catalogue.ts";
import { ruleCatalogue, topologyReference } from "../../scripts/reference-docs.ts";
import { packageRoot } from "../support/folders.ts";

// A generator also adds detectors to the rules of the engine.
const ownOf = (rules) => rules.filter(({ id }) => !id.startsWith("topology/"));

it("the topology reference follows the schema (`npm run docs` updates it)", async () => {
  await expect(topologyReference(generators)).toMatchFileSnapshot("../../docs/topology.md");
  expect(
    topologyReference(generators)
      .split("\n")
      .filter((row) => /\| +\|$/.test(row)),
    "keys with no description",
  ).toEqual([]);
});

it("the rule catalogue follows the rules (`npm run docs` updates it)", async () => {
  await expect(ruleCatalogue(generators)).toMatchFileSnapshot("../../docs/rules.md");
});

it("rule ids are unique, and each generator's rules carry its name", () => {
  const ids = allRules(generators).map((rule) => rule.id);
  const misnamed = generators.flatMap(({ name, rules }) => ownOf(rules).filter(({ id }) => !id.startsWith(`${name}/`)));

  expect([new Set(ids).size, misnamed]).toEqual([ids.length, []]);
});

it("only rules about Keelson itself go without a public link", () => {
  const rules = generators.filter(({ key }) => key).flatMap(({ rules: all }) => ownOf(all));

  expect(rules.filter(({ link }) => !link?.startsWith("https://")).map((rule) => rule.id)).toEqual([
    "terraform/nothing-to-install",
    "gitops/two-deliverers",
    "gitops/nothing-to-deliver",
    "boundary/managed-key",
    "traefik/needs-boundary",
  ]);
});

it("every link between the docs leads somewhere", () => {
  const pages = [
    "README.md",
    ...readdirSync(join(packageRoot, "docs"))
      .filter((name) => name.endsWith(".md"))
      .map((name) => `docs/${name}`),
  ];
  const targets = pages.flatMap((page) =>
    [...readFileSync(join(packageRoot, page), "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) =>
      join(dirname(page), target),
    ),
  );

  expect(targets.filter((target) => !existsSync(join(packageRoot, target)))).toEqual([]);
});
