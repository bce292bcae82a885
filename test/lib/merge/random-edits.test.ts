import fc from "fast-check";
import { expect, it } from "vitest";
import { generators } from "../../support/toolkit.ts";
import { formatByName, parseAs } from "../../../lib/formats/parse.ts";
import { Source } from "../../../lib/formats/source.ts";
import { namingOf } from "../../../lib/generator.ts";
import { markerIn } from "../../../lib/merge/markers.ts";
import { mergeText } from "../../../lib/merge/merge.ts";
import { seeded } from "../../support/cases.ts";
import { leavesOf, namingKeys } from "../../support/leaves.ts";
import { textsOf } from "../../support/render.ts";

const someOf = (...names) => fc.shuffledSubarray(names, { minLength: 1 });
const each = (names, section) => Object.fromEntries(names.map((name, index) => [name, section(name, index)]));

/** Two of these differ by things that are added, removed, reordered and changed. */
const topology = fc
  .record({
    services: someOf("api", "db", "web", "zed"),
    datacenters: someOf("east", "west"),
    pools: someOf("eu", "us", "ap"),
    groups: someOf("web", "gw", "batch"),
    size: fc.constantFrom(3, 5),
    dns: fc.boolean(),
  })
  .map(({ services, datacenters, pools, groups, size, dns }) => ({
    consul: {
      mode: "peering",
      dns,
      datacenters: each(["hub", ...datacenters], () => ({ servers: size })),
      services: {
        client: {
          image: "example.com/client:1",
          upstreams: services.map((service, index) => ({ service, datacenter: "hub", localPort: 2000 + index })),
        },
        ...each(services, () => ({ port: 8000 + size, datacenters: ["hub"] })),
      },
    },
    terraform: {},
    boundary: {
      host: "boundary.example.com",
      controllers: size,
      kms: { type: "transit", address: "https://vault.example.com" },
      workers: each(pools, (name, index) => ({ firstPort: 9300 + index * 10, tags: { region: [name], type: pools } })),
    },
    traefik: {},
    saltGce: { project: "acme-salt", zone: "europe-west1-b", minions: each(groups, () => ({ count: size })) },
  }));

const scalarsIn = (node) =>
  node.members.flatMap(({ key, value }) => {
    if (value.kind !== "scalar") return scalarsIn(value);
    // Terraform's `providers` and `for_each` hold references, and a heredoc is a document of its own.
    const isPlain = key !== undefined && !value.lines && !String(value.data).includes("${");
    return isPlain && !namingKeys.includes(key) ? [value] : [];
  });

async function editableValuesOf(path, text) {
  const format = /^salt-gce.*\.conf$/.test(path) ? "yaml" : formatByName(path);
  const { trees } = format ? await parseAs(format, new Source(path, text)) : { trees: [] };
  return trees.flatMap(({ root }) => scalarsIn(root));
}

/** The topologies share many of their files, and each file is picked many times. */
function remembering(read) {
  const known = new Map();
  return (path, text) => known.get(path + text) ?? known.set(path + text, read(path, text)).get(path + text);
}
const [editableIn, generatedLeaves] = [editableValuesOf, leavesOf].map(remembering);

it("keeps a random edit at its key through any change of the topology, and conflicts only if that key changed", async () => {
  const counts = { merged: 0, conflicted: 0 };
  const picks = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 25, maxLength: 25 });
  const property = fc.asyncProperty(topology, topology, picks, async (first, second, chosen) => {
    const [before, after] = [await textsOf(first), await textsOf(second)];
    const changed = Object.keys(before).filter((path) => after[path] !== undefined && after[path] !== before[path]);
    for (const [file, value] of changed.length > 0 ? chosen : []) {
      const path = changed[file % changed.length];
      const values = await editableIn(path, before[path]);
      if (values.length === 0) continue;
      const { start, end } = values[value % values.length];
      const yours = `${before[path].slice(0, start)}"EDITED"${before[path].slice(end)}`;
      const [key] = Object.entries(await leavesOf(path, yours)).find(([, leaf]) => leaf === "EDITED");
      const [old, fresh] = [await generatedLeaves(path, before[path]), await generatedLeaves(path, after[path])];

      const merged = await mergeText(path, { base: before[path], yours, generated: after[path] }, namingOf(generators));

      const isConflicted = markerIn(merged) !== undefined;
      expect(isConflicted, `${path} at ${key}:\n${merged}`).toBe(old[key] !== fresh[key]);
      counts[isConflicted ? "conflicted" : "merged"]++;
      if (isConflicted) continue;
      expect(await leavesOf(path, merged), path).toEqual({ ...fresh, [key]: "EDITED" });
    }
  });

  await fc.assert(property, { ...seeded(12), endOnFailure: true });
  expect(counts.merged).toBeGreaterThan(60);
  expect(counts.conflicted).toBeGreaterThan(10);
});
