import { posix } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { generators } from "../support/toolkit.ts";
import { allRules } from "../../lib/rules/catalogue.ts";
import { pairwise } from "../support/cases.ts";
import { example } from "../support/folders.ts";
import { expectWellFormed, render } from "../support/render.ts";

const platform = parse(example("platform"));

/** Paths that a README links to, or that a step's command names, and that are not generated. */
function loosePaths({ files, paths, declared }) {
  const links = files
    .filter(({ path }) => path.endsWith(".md"))
    .flatMap(({ path, content }) =>
      [...content.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, link]) => posix.join(posix.dirname(path), link)),
    );
  const named = declared.steps
    .flatMap((step) => step.commands)
    .flatMap((command) => command.match(/(?<= |^|\.\/|-chdir=)[\w-]+\/[\w./-]+\.(sh|hcl|yaml)\b/g) ?? []);
  return [...links, ...named].filter((wanted) => !paths.some((path) => `${path}/`.startsWith(posix.join(wanted, "/"))));
}

describe("the reference platform", () => {
  let output;
  beforeAll(async () => {
    output = await render(example("platform"));
  });

  it("has no warning, and every file parses and is as prettier would print it", async () => {
    expect(output.warnings).toEqual([]);
    await expectWellFormed(output);
  });

  it("leaves nothing to fill in, and names only files and rules that exist", () => {
    const text = output.files.map((file) => file.content).join("\n");
    const named = [...text.matchAll(/^\s*# .*\. \(([a-z0-9-]+\/[a-z0-9-]+)\)$/gm)].map(([, id]) => id);

    expect(text.match(/\b(TODO|FIXME|undefined|NaN)\b|\[object /g)).toBeNull();
    expect(loosePaths(output)).toEqual([]);
    expect(allRules(generators).map((rule) => rule.id)).toEqual(expect.arrayContaining(named));
  });

  it("keeps every value and chart template under a team's prettier options", async () => {
    const { clusters, rke2, consul, probeAuth } = platform;
    const prettier = { singleQuote: true, tabWidth: 4, printWidth: 60 };
    const styled = await render({
      clusters,
      rke2,
      consul,
      probeAuth: { "legacy-php": probeAuth["legacy-php"] },
      prettier,
    });
    const changed = styled.paths.filter(
      (path) => output.paths.includes(path) && styled.text(path) !== output.text(path),
    );
    const data = changed.filter((path) => /\.(yaml|json)$/.test(path));

    expect(data).toContain("consul/internal/values.yaml");
    expect(data.map(styled.manifests)).toEqual(data.map(output.manifests));
    expect(changed.filter((path) => path.includes("/templates/"))).toEqual([]);
  });
});

const rows = pairwise({
  rke2: [{ rke2: platform.rke2 }, {}],
  kubernetes: [
    { consul: platform.consul, terraform: platform.terraform },
    { probeAuth: platform.probeAuth, terraform: {} },
    { consul: platform.consul, probeAuth: platform.probeAuth },
  ],
  boundary: [{ boundary: platform.boundary, traefik: platform.traefik }, { boundary: platform.boundary }],
  others: [{ saltGce: platform.saltGce, environment: "prod" }, {}],
}).map((row) => Object.assign({}, ...Object.values(row)));

it.each(rows.map((parts) => [Object.keys(parts).join(", "), parts]))("%s fit together", async (_, parts) => {
  const output = await render({ clusters: platform.clusters, nomad: platform.nomad, ...parts });

  expect(loosePaths(output)).toEqual([]);
});
