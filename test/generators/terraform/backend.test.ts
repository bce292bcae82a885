import { describe, expect, it } from "vitest";
import { backendOf } from "../../../generators/terraform/model/backend.ts";
import { toolkit } from "../../support/toolkit.ts";
import { yamlText } from "../../../lib/render/yaml.ts";
import { project } from "../../support/project.ts";
import { refusalOf, render, ruleIds } from "../../support/render.ts";
import { topology } from "./topologies.ts";

const withBackend = (type, config, environment) => ({
  ...topology({ environment }),
  terraform: { backend: { type, config } },
});

describe("state keys", () => {
  it.each([
    ["gcs", { bucket: "b" }, { bucket: "b", prefix: "acme/prod/platform" }],
    ["gcs", { prefix: "teams/a/" }, { prefix: "teams/a/acme/prod/platform" }],
    ["s3", {}, { key: "acme/prod/platform/terraform.tfstate", use_lockfile: true }],
    ["s3", { key: "a/b.tfstate", dynamodb_table: "t" }, { key: "a/acme/prod/platform/b.tfstate", dynamodb_table: "t" }],
    ["azurerm", { key: "a" }, { key: "a/acme/prod/platform/terraform.tfstate" }],
    ["consul", {}, { path: "acme/prod/platform" }],
    ["kubernetes", {}, { secret_suffix: "acme-prod-platform" }],
    ["pg", {}, { schema_name: "acme_prod_platform" }],
    ["local", { path: "/srv/state" }, { path: "/srv/state/acme/prod/platform/terraform.tfstate" }],
    [
      "http",
      { address: "https://git.example.com/state", lock_address: "https://git.example.com/state/lock" },
      {
        address: "https://git.example.com/state/acme-prod-platform",
        lock_address: "https://git.example.com/state/acme-prod-platform/lock",
      },
    ],
  ])("%s with %j", (type, config, expected) => {
    const backendFor = (root) => backendOf({ type, config }, { name: "acme", environment: "prod" }, root);
    expect(backendFor("platform").config).toEqual(expected);
    expect(backendFor("salt-gce").location).not.toBe(backendFor("platform").location);
  });

  it("writes the backend block, which may name a credential's file", async () => {
    const output = await render(withBackend("gcs", { credentials: "key.json" }, "prod"));
    const { backend } = (await output.data("terraform/backend.tf")).terraform[0];
    expect(backend).toEqual({ gcs: [{ credentials: "key.json", prefix: "acme/prod/platform" }] });
  });

  it("has no backend for plain local state", () => {
    expect(backendOf({ type: "local", config: {} }, { name: "acme" }, "platform")).toBeUndefined();
  });

  it("refuses two environments whose keys come out the same", async () => {
    const environment = (name, stage) => yamlText({ name, ...withBackend("pg", {}, stage) });
    const environments = { "b-c": { topology: "one.yaml", out: "one" }, c: { topology: "two.yaml", out: "two" } };
    const files = {
      ".yo-rc.json": JSON.stringify({ "generator-keelson": { environments } }),
      "one.yaml": environment("a", "b-c"),
    };
    expect((await project({ ...files, "two.yaml": environment("a-b", "c") }, toolkit).generate()).rules).toEqual([
      "project/environment-clash",
    ]);
    expect((await project({ ...files, "two.yaml": environment("a", "c") }, toolkit).generate()).rules).toEqual([]);
  });
});

describe("a backend's configuration", () => {
  it.each([
    ["s3", { secret_key: "hunter2" }],
    ["s3", { assume_role_with_web_identity: { web_identity_token: "hunter2" } }],
    ["gcs", { credentials: '{"private_key": "hunter2"}' }],
    ["azurerm", { sas_token: "hunter2" }],
    ["pg", { conn_str: "postgres://me:hunter2@db/state" }],
    ["pg", { conn_str: "postgres://me:$hunter2@db/state" }],
    ["pg", { conn_str: "host=db password=hunter2" }],
    ["http", { address: `https://me:hunter2@example.com` }],
  ])("is refused for a credential, which is not shown: %s %j", async (type, config) => {
    const findings = await refusalOf(withBackend(type, config));
    expect(ruleIds(findings)).toEqual(["topology/secret-value"]);
    expect(JSON.stringify(findings)).not.toContain("hunter2");
  });

  it.each([
    ["http", {}, "terraform/state-key"],
    ["gcs", { prefix: ["a"] }, "terraform/state-key"],
    ["pg", { schema_name: "s".repeat(50) }, "terraform/state-key"],
    ["gcs", { bucket: null }, "terraform/backend-argument"],
    ["kubernetes", { exec: { command: "a" } }, "terraform/backend-argument"],
    ["gcs", { bucket: "a\u0007" }, "topology/invalid"],
  ])("is refused where it cannot work: %s %j", async (type, config, rule) => {
    expect(ruleIds(await refusalOf(withBackend(type, config)))).toEqual([rule]);
  });
});
