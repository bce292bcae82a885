import { describe, expect, it } from "vitest";
import { toolkit } from "../../support/toolkit.ts";
import { project } from "../../support/project.ts";
import { pool, topology, transit } from "./topologies.ts";

/** The clashes between prod, as the least topology has it, and a second environment. */
async function clashes(boundary, top = {}) {
  const place = (name) => ({ topology: `${name}.yaml`, out: name });
  const own = { host: "staging.example.com", workers: { eu: pool({ publicHost: "staging.example.com" }) } };
  const repository = project(
    {
      ".yo-rc.json": JSON.stringify({
        "generator-keelson": { environments: { prod: place("prod"), staging: place("staging") } },
      }),
      "prod.yaml": JSON.stringify(topology({}, { name: "acme", environment: "prod" })),
      "staging.yaml": JSON.stringify(
        topology({ ...own, ...boundary }, { name: "acme", environment: "staging", ...top }),
      ),
    },
    toolkit,
  );
  const { findings } = await repository.generate({ dryRun: true });
  return findings.map(({ message }) => message.replace("The environments prod and staging both use ", "")).toSorted();
}

const ownPorts = { cluster: { port: 9301 }, api: { port: 8443 } };

describe("two environments", () => {
  it("may not bind the same ports on one Nomad", async () => {
    expect(await clashes({})).toEqual(["port 443 of Nomad.", "port 9201 of Nomad.", "port 9202 of Nomad."]);
  });

  it.each([
    ["other ports", ownPorts, {}],
    ["another Nomad", {}, { nomad: { address: "https://staging.example.com:4646" } }],
    ["Traefik on other clients", {}, { traefik: { constraints: [{ attribute: "node.class", value: "staging" }] } }],
    ["one Traefik between them", { cluster: { port: 9301 } }, { traefik: { job: false } }],
  ])("share nothing given %s", async (_, boundary, top) => {
    expect(await clashes(boundary, top)).toEqual([]);
  });

  it("may share ports in different node pools, but not with the pool that holds every client", async () => {
    expect(await clashes({}, { traefik: { nodePool: "dmz" } })).toEqual([]);
    expect(await clashes({}, { traefik: { nodePool: "all" } })).toContain("port 443 of Nomad.");
  });

  it("may not share a key, a database or a public address", async () => {
    const kms = { ...transit, keys: { root: "boundary-root-prod" } };
    const workers = { eu: pool({ firstPort: 9202 }) };
    const elsewhere = { nomad: { address: "https://staging.example.com:4646" } };

    expect(await clashes({ kms, workers, database: { path: "boundary-prod/database" } }, elsewhere)).toEqual([
      "port 9202 at workers.example.com.",
      "the key boundary-root-prod in the transit engine at https://vault.example.com:8200/transit.",
      "the secret secret/boundary-prod/database of Vault at https://vault.example.com:8200.",
    ]);
  });
});
