import { expect, it } from "vitest";
import { yamlText } from "../../../lib/render/yaml.ts";
import { folderWith } from "../../support/folders.ts";
import { interview } from "../../support/interview.ts";
import { topology } from "./topologies.ts";

const inProject = (options, answers) =>
  interview(["terraform"], answers, {
    cwd: folderWith({ "keelson.yaml": yamlText({ name: "acme", ...topology(options) }) }),
  });

it("brings Consul along when it is asked for alone", async () => {
  const { topology: answers } = await interview(["terraform"], {}, { flags: { yes: true } });
  expect(Object.keys(answers)).toEqual(expect.arrayContaining(["consul", "terraform"]));
});

it("asks for what the chosen backend needs, and drops the last one's arguments", async () => {
  const { topology: answers, asked } = await inProject(
    { backend: "s3" },
    { "keep its state": "gcs", "Which bucket": "new" },
  );
  expect(answers.terraform.backend).toEqual({ type: "gcs", config: { bucket: "new" } });
  expect(asked.join()).not.toContain("region");
});

it("asks only about the clusters in use", async () => {
  const { asked } = await inProject({}, {});
  expect(asked.filter((question) => question.includes("kubeconfig context?"))).toEqual([
    "Does Terraform reach east through a kubeconfig context?",
  ]);
});

it("swaps one way into a cluster for another", async () => {
  const plugin = await inProject(
    { access: "token" },
    { "kubeconfig context?": false, "credential plugin": true, "Which program": "aws", arguments: "eks, get-token" },
  );
  expect(plugin.topology.clusters.east.access).toEqual({ exec: { command: "aws", args: ["eks", "get-token"] } });
  const token = await inProject({ access: "named" }, { "kubeconfig context?": false, "credential plugin": false });
  expect(token.topology.clusters.east.access).toEqual({ tokenVariable: "east_token" });
});
