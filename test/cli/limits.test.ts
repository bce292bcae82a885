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

it("reads HCL under a limit on virtual memory, or names a setting with which it does", async () => {
  const lint = 'ulimit -v 4000000; "$0" "$1" lint a.tf';
  const files = { "a.tf": "a = 1\n" };
  const { status, stderr } = await inShell(lint, files);
  // Node 26 needs no setting.
  const [remedy] = /NODE_OPTIONS=[\w-]+/.exec(stderr) ?? [];
  const remedied = await inShell(remedy ? `export ${remedy}; ${lint}` : lint, files);

  expect([status, remedied.status]).toEqual([remedy ? 2 : 0, 0]);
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
