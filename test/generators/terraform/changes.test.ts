import { expect, it } from "vitest";
import { changeWarnings, ruleIds } from "../../support/render.ts";
import { site, topology } from "./topologies.ts";

const warnings = async (before, after) =>
  ruleIds(await changeWarnings(before, after)).filter((id) => id.startsWith("terraform/"));

const single = { mesh: "single" };

it.each([
  ["a first backend", single, { ...single, backend: "gcs" }, ["terraform/state-moved"]],
  ["another backend", { ...single, backend: "s3" }, { ...single, backend: "gcs" }, ["terraform/state-moved"]],
  ["another context", single, { ...single, access: "named" }, ["terraform/release-moved"]],
  ["no more Consul", { ...single, app: "password" }, {}, ["terraform/release-moved"]],
  ["no more apps", { ...single, app: "password" }, single, ["terraform/release-moved"]],
  ["other credentials for the same cluster", { ...single, access: "exec" }, { ...single, access: "token" }, []],
  ["a new app", single, { ...single, app: "password" }, []],
])("%s", async (_, before, after, expected) => {
  expect(await warnings(topology(before), topology(after))).toEqual(expected);
});

it("warns when a cluster loses its providers while the state still needs them", async () => {
  const moved = { ...topology(), probeAuth: { "my-site": { ...site, cluster: "north" } } };
  expect(await warnings(topology(), moved)).toEqual(["terraform/cluster-dropped"]);
});
