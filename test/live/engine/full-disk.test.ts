import { expect, it } from "vitest";
import { bin } from "../../support/cli.ts";
import { folderWith } from "../../support/folders.ts";
import { describeWith, succeed } from "../../support/programs.ts";

const scenario = `
mount -t tmpfs -o size=4m tmpfs "$PWD" && cd "$PWD"
keelson() { "$NODE" "$BIN" "$@" >/dev/null; }
sums() { find . -type f ! -name filler -exec cksum {} + | sort; }
keelson init --yes --starter consul
before=$(sums)
cat /dev/zero >filler 2>/dev/null; truncate -s -8K filler
keelson generate --set name=other --set 'terraform={}'; echo "full: $?"
[ "$(sums)" = "$before" ] && echo "as it was"
rm filler
keelson generate --set name=other --set 'terraform={}'; echo "with room: $?"
`;

describeWith(["root", "unshare"], "a disk that really fills up", () => {
  it("gives exit 3 and leaves the project as it was", async () => {
    const printed = await succeed("unshare", ["--mount", "bash", "-c", scenario], {
      cwd: folderWith(),
      env: { NODE: process.execPath, BIN: bin },
    });

    expect(printed).toBe("full: 3\nas it was\nwith room: 0\n");
  });
});
