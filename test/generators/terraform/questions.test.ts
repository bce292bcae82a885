import { expect, it } from "vitest";
import { yamlText } from "../../../lib/render/yaml.ts";
import { folderWith } from "../../support/folders.ts";
import { interview } from "../../support/interview.ts";
import { topology } from "./topologies.ts";

const inProject = (options, answers) =>
  interview(["terraform"], answers, {
    cwd: folderWith({ "keelson.yaml": yamlText({ name: "acme", ...topology({ mesh: "single", ...options }) }) }),
  });

it("brings Consul along when it is asked for alone", async () => {
  const { topology: answers } = await interview(["terraform"], {}, { flags: { yes: true } });
  expect(Object.keys(answers)).toEqual(expect.arrayContaining(["consul", "terraform"]));
});

it("gives an app a cluster when there would be nothing else to install", async () => {
  const yes = { flags: { yes: true } };
  const together = await interview(["probe-auth", "terraform"], {}, yes);
  const cwd = folderWith({ "keelson.yaml": "name: acme\nprobeAuth:\n  site: { image: httpd:2.4.68 }\n" });
  const later = await interview(["terraform"], { "Which cluster": "lab" }, { cwd });
  expect([together, later].map((each) => each.topology.probeAuth.site.cluster)).toEqual(["main", "lab"]);
  expect(together.topology.consul).toBeUndefined();
});

it("asks for what the chosen backend needs in place of the last one's, and only about the clusters in use", async () => {
  const { topology: answers, asked } = await inProject(
    { backend: "s3" },
    { "keep its state": "gcs", "Which bucket": "new" },
  );
  expect(answers.terraform.backend).toEqual({ type: "gcs", config: { bucket: "new" } });
  expect(asked.join()).not.toContain("region");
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
