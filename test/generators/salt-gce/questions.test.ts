import { describe, expect, it } from "vitest";
import { folderWith } from "../../support/folders.ts";
import { interview } from "../../support/interview.ts";
import { prepareInit } from "../../../lib/commands/init.ts";
import { toolkit } from "../../support/toolkit.ts";

const project = { "ID of the Google Cloud project": "acme-salt" };

describe("the Salt interview", () => {
  it("needs only the project, and asks nothing about an existing network", async () => {
    const { topology, asked, outcome } = await interview(["salt-gce"], project);

    expect(topology.saltGce).toMatchObject({
      project: "acme-salt",
      minions: { web: {} },
    });
    expect(asked.join()).not.toMatch(/subnets|Cloud NAT/);
    expect(outcome.findings).toEqual([]);
  });

  it("takes an existing network, administrators and several groups", async () => {
    const { topology, asked } = await interview(["salt-gce"], {
      ...project,
      "exists already": true,
      "VPC network called": "corp",
      "Which of its subnets": "apps",
      "Who else": "group:ops@example.com, user:ada@example.com",
      "groups of minions": "web, db",
      "do the db minions run": "rocky-linux-9",
    });

    expect(topology.saltGce).toMatchObject({
      network: { existing: { name: "corp", subnetwork: "apps" } },
      master: { admins: ["group:ops@example.com", "user:ada@example.com"] },
      minions: { web: {}, db: { image: "rocky-linux-9" } },
    });
    expect(asked.join()).not.toContain("Which range");
  });

  it("asks for a state backend, IAP and each group's account, and writes none of them unasked", async () => {
    const plain = await interview(["salt-gce"], project);
    const { topology } = await interview(["salt-gce"], {
      ...project,
      "shared backend": true,
      "Which bucket": "acme-state",
      "through IAP": true,
      "account of their own": true,
      "Which roles": "roles/logging.logWriter",
    });

    expect(plain.text).not.toMatch(/terraform:|iapToMinions|serviceAccount/);
    expect(topology).toMatchObject({
      terraform: { backend: { type: "gcs", config: { bucket: "acme-state" } } },
      saltGce: { iapToMinions: true, minions: { web: { serviceAccount: { roles: ["roles/logging.logWriter"] } } } },
    });
  });

  it("does not hand Consul to Terraform for the sake of a backend", async () => {
    const cwd = folderWith({ "keelson.yaml": "name: acme\nconsul:\n  datacenters:\n    dc1: {}\n" });
    const { topology } = await interview(["salt-gce"], { ...project, "Cloud Storage bucket": "acme-state" }, { cwd });

    expect([topology.terraform, topology.saltGce.stateBucket]).toEqual([undefined, "acme-state"]);
  });

  it("turns down Salt 3008 and a micro master on the spot", async () => {
    const { rejected } = await interview(["salt-gce"], {
      ...project,
      "Which Salt 3006 release": { tries: ["3008.5", "3006.30"] },
      "type should the master": { tries: ["e2-micro", "e2-medium"] },
    });

    expect(rejected).toEqual([expect.stringContaining("no GCE driver"), expect.stringContaining("too little memory")]);
  });

  it("names the project as the one answer that --yes lacks", async () => {
    const unattended = async () =>
      (await prepareInit(toolkit, { cwd: folderWith(), names: ["salt-gce"], flags: { yes: true } }))();

    await expect(unattended()).rejects.toMatchObject({ findings: [{ path: "saltGce.project" }] });
  });
});
