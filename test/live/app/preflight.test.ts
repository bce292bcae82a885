import { join } from "node:path";
import { expect, it } from "vitest";
import * as z from "../../../lib/lazy-zod.ts";
import { app } from "../../../generators/app/generator.ts";
import { toolkit } from "../../support/toolkit.ts";
import { dnsRecord, program } from "../../../platforms/host/prerequisites.ts";
import { example } from "../../support/folders.ts";
import { describeWith, run } from "../../support/programs.ts";
import { project } from "../../support/project.ts";
import { render } from "../../support/render.ts";
import { throwawayRoot, throwawayRootNeeds } from "../../support/throwaway-root.ts";

const partWith = (name, prerequisites) => ({
  name,
  key: name,
  summary: name,
  schema: z.object({}),
  rules: [],
  model: (section) => section,
  declare: () => ({ prerequisites }),
  files: () => [],
});

/** Gives a function that runs the script made for these parts. */
async function preflightOf(parts, files = {}) {
  const generators = [app, ...Object.entries(parts).map(([name, needs]) => partWith(name, needs))];
  const sections = Object.fromEntries(Object.keys(parts).map((name) => [name, {}]));
  const repo = project({ "keelson.yaml": JSON.stringify({ name: "acme", ...sections }) }, { ...toolkit, generators });
  expect((await repo.generate()).findings).toEqual([]);
  const root = throwawayRoot({ files: { "acme/preflight.sh": repo.read("preflight.sh"), ...files } });
  return (args = [], env = {}) => root.run(["bash", "/acme/preflight.sh", ...args], { env });
}

const need = (check, more) => ({ what: "A `thing`.", check, remedy: "Make it.", ...more });

describeWith([...throwawayRootNeeds, "shellcheck", "shfmt"], "preflight.sh", () => {
  it("gives each check a line, with the remedy and the error for one that fails", async () => {
    const preflight = await preflightOf({ one: [need("echo hush"), need("echo 'it is gone' >&2; false | cat")] });

    expect(await preflight()).toMatchObject({
      status: 1,
      stderr: "",
      stdout:
        "one\n  ok     A thing.\n  FAILED A thing. Make it.\n         it is gone\n\n1 passed, 1 failed, 0 to check later.\n",
    });
  });

  it("checks one part, and refuses a name that is none", async () => {
    const preflight = await preflightOf({ one: [need("false")], two: [need("test -f preflight.sh")] });

    expect((await preflight(["two"])).status).toBe(0);
    expect(await preflight(["three"])).toMatchObject({ status: 2, stderr: expect.stringContaining("one two") });
    expect((await preflight(["--help"])).stdout).toMatch(/^Usage.*PREFLIGHT_TIMEOUT seconds \(default 20\)\.\n$/s);
  });

  it("leaves a check for later until its step is done", async () => {
    const after = { what: "the cluster is up", check: 'test -n "${UP-}"' };
    const preflight = await preflightOf({ one: [need("false", { after }), need("true")], two: [need("true")] });

    expect(await preflight()).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/later {2}A thing\. This is checked once the cluster is up\..*2 passed/s),
    });
    expect((await preflight([], { UP: "1" })).status).toBe(1);
  });

  it("gives up on a check that hangs or waits for input, and goes on", async () => {
    const preflight = await preflightOf({ one: [need("trap '' TERM; sleep 600"), need("read -r"), need("true")] });
    const { stdout, stderr } = await preflight([], { PREFLIGHT_TIMEOUT: "1" });

    expect(stdout).toMatch(/no answer within 1 seconds.*1 passed, 2 failed/s);
    expect(stderr).toBe("");
  });

  it("tells a name with an address from one without, and a program from none", async () => {
    const records = [dnsRecord("known.example.com", "it"), dnsRecord("unknown.example.com", "it")];
    const preflight = await preflightOf(
      { one: [...records, program("bash", "for this"), program("no-such-program", "for that")] },
      { "etc/hosts": "192.0.2.1 known.example.com\n", "etc/nsswitch.conf": "hosts: files\n" },
    );

    expect((await preflight()).stdout.match(/ok|FAILED/g)).toEqual(["ok", "FAILED", "ok", "FAILED"]);
  });

  it.each(["platform", "consul"])("of the %s example passes shellcheck and shfmt", async (name) => {
    const script = join((await render(example(name))).write(), "preflight.sh");

    expect(await run("shellcheck", [script])).toMatchObject({ status: 0, output: "" });
    expect(await run("shfmt", ["--diff", script])).toMatchObject({ status: 0, output: "" });
  });
});
