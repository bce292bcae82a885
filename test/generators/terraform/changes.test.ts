import { expect, it } from "vitest";
import { changeWarnings, ruleIds } from "../../support/render.ts";
import { site, topology } from "./topologies.ts";

const warnings = async (before, after) =>
  ruleIds(await changeWarnings(before, after)).filter((id) => id.startsWith("terraform/"));

it.each([
  ["a first backend", {}, { backend: "gcs" }, ["terraform/state-moved"]],
  ["another backend", { backend: "s3" }, { backend: "gcs" }, ["terraform/state-moved"]],
  ["another context", {}, { access: "named" }, ["terraform/release-moved"]],
  ["no more Consul", { mesh: "single", app: "password" }, {}, ["terraform/release-moved"]],
  ["no more apps", { mesh: "single", app: "password" }, { mesh: "single" }, ["terraform/release-moved"]],
  ["other credentials for the same cluster", { access: "exec" }, { access: "token" }, []],
  ["a new app", { mesh: "single" }, { mesh: "single", app: "password" }, []],
])("%s", async (_, before, after, expected) => {
  expect(await warnings(topology(before), topology(after))).toEqual(expected);
});

it("warns when a cluster loses its providers while the state still needs them", async () => {
  const moved = { ...topology(), probeAuth: { "my-site": { ...site, cluster: "north" } } };
  expect(await warnings(topology(), moved)).toEqual(["terraform/cluster-dropped"]);
});
