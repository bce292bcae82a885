import { existsSync, statSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { expect, it } from "vitest";
import { describeWith } from "../../support/programs.ts";
import { throwawayRoot, throwawayRootNeeds } from "../../support/throwaway-root.ts";

describeWith(throwawayRootNeeds, "the live tests' surroundings", () => {
  it("have no network but loopback", () => {
    expect(Object.keys(networkInterfaces())).toEqual(["lo"]);
  });

  it("keep a script's changes in the throwaway root, from one run to the next", async () => {
    const root = throwawayRoot();
    const first = await root.run([
      "bash",
      "-ec",
      "echo one >/etc/keelson-test; chown 0:2718 /etc/keelson-test; sysctl -w a=1 >/dev/null",
    ]);
    const second = await root.run(["cat", "/etc/keelson-test"]);

    expect([first.output, second.output]).toEqual(["", "one\n"]);
    expect(statSync(root.path("etc/keelson-test")).gid).toBe(2718);
    expect(root.calls()).toEqual(["sysctl -w a=1"]);
    expect(existsSync("/etc/keelson-test")).toBe(false);
  });
});
