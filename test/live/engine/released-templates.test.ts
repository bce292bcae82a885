import { execFileSync, spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { toolkit } from "../../support/toolkit.ts";
import released from "../../released/contract.json" with { type: "json" };
import { packageRoot } from "../../support/folders.ts";
import { project } from "../../support/project.ts";

const release = "a65335a";

// A shallow clone lacks the commit.
it.runIf(spawnSync("git", ["cat-file", "-e", release], { cwd: packageRoot }).status === 0)(
  "renders the reference platform from a preset that holds every released template",
  async () => {
    const repo = project(
      { "keelson.yaml": `${released.topology}extends: team\n`, "team/keelson-preset.yaml": "" },
      toolkit,
    );
    const input = execFileSync("git", ["archive", release, "templates"], { cwd: packageRoot, maxBuffer: Infinity });
    execFileSync("tar", ["-x", "-C", `${repo.root}/team`], { input });

    const { findings } = await repo.generate({ dryRun: true });
    expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
  },
);
