import { join } from "node:path";
import { expect, it } from "vitest";
import { accesses, apps, meshes, topology } from "../../generators/terraform/topologies.ts";
import { pairwise } from "../../support/cases.ts";
import { fixture, folderWith } from "../../support/folders.ts";
import { describeWith, run } from "../../support/programs.ts";
import { expectWellFormed, render } from "../../support/render.ts";

async function expectPasses(cwd, program, ...args) {
  const { status, output } = await run(program, args, { cwd });
  expect(status, `${program} ${args.join(" ")}\n${output}`).toBe(0);
  // init warns that a local mirror has checksums for one platform only.
  expect(output).not.toMatch(/Warning(?!.*Incomplete lock file)/);
  return output;
}

const rows = pairwise({
  mesh: Object.keys(meshes),
  access: ["context", "mixed"],
  backend: ["none", "s3"],
  app: [undefined, "both"],
});

/** Several values of an option can share one topology, which keeps the rows few. */
function topologyOf({ access, app, ...rest }) {
  const described = topology(rest);
  if (access === "mixed") {
    described.clusters.east.access = accesses.token;
    described.clusters["west-1"].access = accesses.exec;
  }
  if (app === "both")
    described.probeAuth = { "my-site": apps.password, other: { ...apps.existing, cluster: "west-1" } };
  return described;
}

describeWith(["terraform", "tofu", "tflint", "shellcheck", "shfmt"], "the real validators", () => {
  it("pass everything that `verify` runs over the reference federation", async () => {
    const output = await render(fixture("consul-federation"));
    await expectWellFormed(output);
    const root = output.write();
    const said = [];
    for (const { tool, runs } of output.declared.validators.filter(({ subject }) => subject.startsWith("terraform")))
      for (const args of runs) said.push(await expectPasses(root, tool, ...args));
    expect(said.join().match(/\d+ passed/g)).toEqual(["1 passed", "3 passed"]);
  });

  it.each(rows)("pass %j", async (row) => {
    const output = await render(topologyOf(row));
    const cwd = join(output.write(), "terraform");
    await expectPasses(cwd, "terraform", "fmt", "-check", "-diff", "-recursive");
    await expectPasses(cwd, "terraform", "init", "-backend=false");
    // A test validates before it plans.
    await expectPasses(cwd, "terraform", "test");
    await expectPasses(cwd, "tflint");
    const scripts = output.paths.flatMap((path) => /^terraform\/(.*\.sh)$/.exec(path)?.[1] ?? []);
    if (scripts.length === 0) return;
    await expectPasses(cwd, "shellcheck", ...scripts);
    await expectPasses(cwd, "shfmt", "--diff", ...scripts);
  });

  it.each(["peering", "pre-shared"])("pass every module with OpenTofu and all of tflint's rules: %s", async (mesh) => {
    const cwd = join((await render(topologyOf({ mesh, access: "mixed", app: "both" }))).write(), "terraform");
    await expectPasses(cwd, "tofu", "init", "-backend=false");
    await expectPasses(cwd, "tofu", "validate");
    await expectPasses(cwd, "tofu", "test");
    const config = folderWith({ "all.hcl": 'plugin "terraform" {\n  enabled = true\n  preset  = "all"\n}\n' });
    await expectPasses(cwd, "tflint", "--recursive", `--config=${config}/all.hcl`);
  });
});
