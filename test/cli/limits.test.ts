import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { bin } from "../support/cli.ts";
import { folderWith, packageRoot } from "../support/folders.ts";
import { run } from "../support/programs.ts";
import { refusalOf, ruleIds } from "../support/render.ts";

const inShell = (script, files) => run("bash", ["-c", script, process.execPath, bin], { cwd: folderWith(files) });

it("exits 2 on a refusal that nobody reads", async () => {
  expect((await inShell('"$0" "$1" generate 2>&1 | true; exit "${PIPESTATUS[0]}"')).status).toBe(2);
});

describe("under a limit on virtual memory", () => {
  const lint = 'ulimit -v 4000000; "$0" "$1" lint a.tf';
  // Only a parser that ran can find the fault.
  const files = { "a.tf": "a = = 1\n" };
  const found = { status: 1, output: expect.stringContaining("This is not valid HCL.") };
  const nodeAdapts = parseInt(process.versions.node) >= 26;

  it.skipIf(nodeAdapts)("says how to read HCL, and that works", async () => {
    const { status, stderr } = await inShell(lint, files);
    const [remedy] = /NODE_OPTIONS=[\w-]+/.exec(stderr);

    expect(status).toBe(2);
    expect(await inShell(`export ${remedy}; ${lint}`, files)).toMatchObject(found);
  });

  it.runIf(nodeAdapts)("reads HCL with no setting on Node 26 and later", async () => {
    expect(await inShell(lint, files)).toMatchObject(found);
  });
});

it("refuses long text that aliases repeat", async () => {
  const topology = `name: a\nx-text: &t ${"x".repeat(16_000)}\nx-list: [${Array(1000).fill("*t")}]`;

  expect(ruleIds(await refusalOf(topology))).toEqual(["topology/limit"]);
});

describe("the stored bytecode is not trusted", () => {
  async function runAfter(damage, pattern) {
    const dist = join(folderWith({ "package.json": readFileSync(join(packageRoot, "package.json"), "utf8") }), "dist");
    cpSync(join(packageRoot, "dist"), dist, { recursive: true });
    const file = join(
      dist,
      readdirSync(dist).find((name) => pattern.test(name)),
    );
    writeFileSync(file, damage(readFileSync(file)));
    return run(process.execPath, [join(dist, "keelson.cjs"), "explain", "output/stale"]);
  }

  it("when a block of it is damaged", async () => {
    expect((await runAfter((bytes) => bytes.fill(0xaa, 4096, 65_536), /^generate\..*\.cache$/)).status).toBe(0);
  });

  it("when the bundle was edited, and kept its length", async () => {
    const edit = (bytes) => String(bytes).replace("files are out of date", "files are OUT OF DATE");

    expect((await runAfter(edit, /^engine\.cjs$/)).stdout).toContain("files are OUT OF DATE");
  });
});
