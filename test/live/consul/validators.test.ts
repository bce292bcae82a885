import { expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { describeRow, everyPair, peering, services, topologyFor } from "../../generators/consul/topologies.ts";
import { describeWith, helm3, run, succeed } from "../../support/programs.ts";
import { expectWellFormed, render } from "../../support/render.ts";

describeWith(["helm", helm3, "shellcheck", "shfmt"], "the real validators", () => {
  // Most rows share most of their files, and a file need pass only once.
  const seen = new Set();
  const isNew = (text) => !seen.has(text) && seen.add(text);

  it.each(everyPair.map((row) => [describeRow(row), row]))("pass %s", async (_, row) => {
    const output = await render(topologyFor(row));
    const cwd = output.write();
    const files = output.files.filter(({ path, content }) => path.startsWith("consul/") && isNew(content));
    const isChanged = (subject) => files.some(({ path }) => path.startsWith(subject));
    const scripts = files.map((file) => file.path).filter((path) => path.endsWith(".sh"));
    const runs = output.declared.validators
      .filter(({ subject }) => isChanged(subject))
      .flatMap((validator) => validator.runs.map((args) => [validator.tool, args]));

    // The quick tests put READMEs through prettier, which is slow on their tables.
    await expectWellFormed({ ...output, files: files.filter(({ path }) => !path.endsWith(".md")) });
    for (const [tool, args] of [...runs, ...scripts.map((script) => ["shfmt", ["--diff", script]])]) {
      const { status, output: said } = await run(tool, args, { cwd });
      expect(status, `${tool} ${args.join(" ")}\n${said}`).toBe(0);
    }
  });

  it.each(["helm", helm3])("render a local chart's entries under %s, whatever its chartHash", async (helm) => {
    const output = await render(peering({ services }));
    const args = ["template", "consul-config", "consul/west/config", "--namespace=consul", "--set=chartHash=abc"];
    const resources = parseAllDocuments(await succeed(helm, args, { cwd: output.write() })).map((each) => each.toJS());
    const { entries } = output.yaml("consul/west/config/values.yaml");

    expect(resources).toHaveLength(4);
    for (const { kind, name, spec } of entries) {
      const metadata = expect.objectContaining({ name, namespace: "consul" });
      expect(resources).toContainEqual({ apiVersion: "consul.hashicorp.com/v1alpha1", kind, metadata, spec });
    }
  });
});
