import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { awkwardLine, awkwardText, batchOf, seeded } from "../../support/cases.ts";
import { expectWellFormed, lint, render, rendered, ruleIds } from "../../support/render.ts";
import { options, single, topologyFor } from "./topologies.ts";

const anyChoice = fc.record(
  Object.fromEntries(Object.entries(options).map(([name, values]) => [name, fc.constantFrom(...values)])),
);

/** GKE and RKE2 bring Gateway API CRDs that chart 1.9 cannot run beside. */
const expectedFor = ({ cluster, chartVersion }) =>
  cluster !== "generic" && chartVersion.startsWith("1.9.") ? ["consul/tcp-route"] : [];

describe("for any topology", () => {
  it("the output is well formed and raises no needless warning", async () => {
    const property = fc.asyncProperty(anyChoice, async (choice) => {
      const { files, declared, warnings } = await render(topologyFor(choice));
      expect(ruleIds(warnings)).toEqual(expectedFor(choice));
      await expectWellFormed({ declared, files: files.filter((file) => file.path.startsWith("consul/")) });
    });
    await fc.assert(property, seeded(20));
  });

  it("lint agrees with generate about the YAML", async () => {
    // Scripts and prettier are most of the cost of a sample, so they are left to the test above.
    const property = fc.asyncProperty(anyChoice, async (choice) => {
      const { files, warnings } = await rendered(topologyFor(choice));
      const own = files.filter(({ path }) => /^consul\/.*\.yaml$/.test(path));
      const { findings } = await lint(Object.fromEntries(own.map(({ path, content }) => [path, content])));
      expect([warnings, findings].map(ruleIds)).toEqual([expectedFor(choice), expectedFor(choice)]);
    });
    await fc.assert(property, seeded(20));
  });

  it("free text arrives unchanged", async () => {
    const args = batchOf(awkwardLine, 200);
    const extraLabels = Object.fromEntries(batchOf(awkwardText, 200).map((text, index) => [`label-${index}`, text]));
    const output = await render(
      single({ services: { web: { image: "web:1", args } }, values: { global: { extraLabels } } }),
    );
    const [container] = output.manifests("consul/dc1/services/web.yaml").at(-1).spec.template.spec.containers;
    // As the kubelet reads it: $$ is a dollar, and $(NAME) a variable.
    const expanded = (text) => text.replace(/\$\$|\$\(/g, (found) => (found === "$$" ? "$" : "<expanded>"));

    expect(container.args.map(expanded)).toEqual(args);
    expect(output.yaml("consul/dc1/values.yaml").global.extraLabels).toEqual(extraLabels);
  });
});
