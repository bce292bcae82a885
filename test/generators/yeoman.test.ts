import { join } from "node:path";
import { createEnv } from "yeoman-environment";
import Generator from "yeoman-generator";
import { TestAdapter } from "yeoman-test";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { filesIn, folderWith, packageRoot } from "../support/folders.ts";

// Yeoman changes the working folder, and Keelson prints its report.
beforeEach(() => {
  for (const stream of [process.stdout, process.stderr]) vi.spyOn(stream, "write").mockReturnValue(true);
});
afterEach(() => {
  vi.restoreAllMocks();
  process.chdir(packageRoot);
});

async function composedWith(children, parentFiles) {
  class Parent extends Generator {
    rootGeneratorName() {
      return "generator-parent";
    }
    async initializing() {
      for (const [name, options] of Object.entries(children))
        await this.composeWith(join(packageRoot, `dist/generators/${name}/index.js`), options);
    }
    writing() {
      this.config.set("mine", true);
      for (const [path, text] of Object.entries(parentFiles)) this.fs.write(this.destinationPath(path), text);
    }
  }
  const cwd = folderWith();
  const env = createEnv({ cwd, adapter: new TestAdapter() });
  env.register(Parent, { namespace: "parent:app" });
  await env.run("parent:app");
  return filesIn(cwd);
}

it("composes several generators into one topology, and treats the parent's files as the user's", async () => {
  const files = await composedWith(
    { consul: { yes: true, set: ["name=acme"] }, terraform: { yes: true } },
    { "README.md": "# Parent\n" },
  );

  expect(Object.keys(files)).toEqual(expect.arrayContaining(["KEELSON.md", "consul/README.md", "terraform/main.tf"]));
  expect(files["README.md"]).toBe("# Parent\n");
  expect(Object.values(JSON.parse(files[".yo-rc.json"]))).toEqual([
    { mine: true },
    { topology: "keelson.yaml", out: "." },
  ]);
});

it("stops the parent with Keelson's exit code", async () => {
  await expect(composedWith({ boundary: { yes: true } }, {})).rejects.toMatchObject({ code: 2 });
  expect(process.stderr.write).toHaveBeenCalledWith(expect.stringContaining("--set boundary.host=VALUE"));
});
