import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { awkwardLine, awkwardText, seeded } from "../../support/cases.ts";
import { expectWellFormed, render } from "../../support/render.ts";
import { options, single, topologyFor } from "./topologies.ts";

const anyChoice = fc.record(
  Object.fromEntries(Object.entries(options).map(([name, values]) => [name, fc.constantFrom(...values)])),
);

describe("for any topology", () => {
  it("the output is well formed, lints clean and raises no warning", async () => {
    const property = fc.asyncProperty(anyChoice, async (choice) => {
      const { files, declared, warnings } = await render(topologyFor(choice));
      expect(warnings).toEqual([]);
      await expectWellFormed({ declared, files: files.filter((file) => file.path.startsWith("consul/")) });
    });
    await fc.assert(property, seeded(2));
  });

  it("free text arrives unchanged", async () => {
    const property = fc.asyncProperty(awkwardLine, awkwardText, async (argument, label) => {
      const output = await render(
        single({
          services: { web: { image: "web:1", args: [argument] } },
          values: { global: { extraLabels: { label } } },
        }),
      );
      const [written] = output.manifests("consul/dc1/services/web.yaml").at(-1).spec.template.spec.containers[0].args;
      // As the kubelet reads it: $$ is a dollar, and $(NAME) a variable.
      expect(written.replace(/\$\$|\$\(/g, (found) => (found === "$$" ? "$" : "<expanded>"))).toBe(argument);
      expect(output.yaml("consul/dc1/values.yaml").global.extraLabels.label).toBe(label);
    });
    await fc.assert(property, seeded(10));
  });
});
