import { readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, it } from "vitest";
import { accesses, apps, meshes, topology } from "../../generators/terraform/topologies.ts";
import { pairwise } from "../../support/cases.ts";
import { fixture, folderWith, writeFiles } from "../../support/folders.ts";
import { describeWith, run } from "../../support/programs.ts";
import { render } from "../../support/render.ts";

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
    const root = output.write();
    const said = [];
    for (const { tool, runs } of output.declared.validators.filter(({ subject }) => subject.startsWith("terraform")))
      for (const args of runs) said.push(await expectPasses(root, tool, ...args));
    expect(said.join().match(/\d+ passed/g)).toEqual(["1 passed", "3 passed"]);
  });

  const roots = [];
  const checked = new Set();

  it.each(rows)("pass the format checks and linters: %j", async (row) => {
    const output = await render(topologyOf(row));
    const cwd = join(output.write(), "terraform");
    roots.push(cwd);
    await expectPasses(cwd, "terraform", "fmt", "-check", "-diff", "-recursive");
    await expectPasses(cwd, "tflint");
    for (const { path, content } of output.files) {
      if (!/^terraform\/.*\.sh$/.test(path) || checked.has(content)) continue;
      checked.add(content);
      await expectPasses(cwd, "shellcheck", join("..", path));
      await expectPasses(cwd, "shfmt", "--diff", join("..", path));
    }
  });

  // Loading the providers is most of a run, so one root module calls all of the above.
  it("validate every one of those", async () => {
    expect(roots).toHaveLength(rows.length);
    const cwd = folderWith();
    const calls = roots.map((root, index) => {
      rmSync(join(root, "backend.tf"), { force: true });
      const inputs = readFileSync(join(root, "variables.tf"), "utf8")
        .split(/^variable "/m)
        .slice(1);
      const required = inputs.filter((input) => !/^ {2}default /m.test(input)).map((input) => input.split('"')[0]);
      const given = required.map((name) => `  ${name} = var.text\n`).join("");
      return `module "row_${index}" {\n  source = "${relative(cwd, root)}"\n${given}}\n`;
    });
    writeFiles(cwd, { "main.tf": `variable "text" {\n  type = string\n}\n${calls.join("")}` });
    await expectPasses(cwd, "terraform", "init");
    await expectPasses(cwd, "terraform", "validate");
  });

  // Between them these have every module, and the three peers could hold a cycle.
  it.each([
    ["peering", "validate"],
    ["pre-shared", "test"],
  ])("pass every module of %s with `tofu %s` and all of tflint's rules", async (mesh, command) => {
    const cwd = join((await render(topologyOf({ mesh, access: "mixed", app: "both" }))).write(), "terraform");
    await expectPasses(cwd, "tofu", "init", "-backend=false");
    await expectPasses(cwd, "tofu", command);
    const config = folderWith({ "all.hcl": 'plugin "terraform" {\n  enabled = true\n  preset  = "all"\n}\n' });
    await expectPasses(cwd, "tflint", "--recursive", `--config=${config}/all.hcl`);
  });
});
