import { expect, it } from "vitest";
import { toolkit } from "../../support/toolkit.ts";
import { project } from "../../support/project.ts";
import { render } from "../../support/render.ts";
import { paths, withWeb } from "./topology.ts";

const texts = { country: "no", ver: "1.10", tier: "y", rack: "12", on: "True", padded: " 7 " };
const head = "name: acme\nx-text: &text '12'\nsaltGce:\n  project: acme-salt\n  zone: europe-west1-b\n  minions:\n";
const webOf = async (topology, set) => (await render(topology, set)).yaml(paths.profiles).web;

it("keeps quoted text as text in grains, labels, metadata and the pass-throughs", async () => {
  const labels = { country: "no", rack: "12" };
  const config = { minion: { ...texts, grains: texts }, script_env: texts };
  const web = await webOf(withWeb({ grains: { ...texts, list: ["no", "12"] }, labels, metadata: texts, config }));

  expect(web).toMatchObject({ grains: { ...texts, list: ["no", "12"] }, ...config });
  expect([JSON.parse(web.ex_labels), JSON.parse(web.metadata)]).toMatchObject([labels, texts]);
});

it("reads a grain with no quotes as Salt would", async () => {
  const { grains } = await webOf(`${head}    web: {grains: {a: no, b: 12, c: true, d: *text}}\n`);

  expect(grains).toEqual({ role: "web", a: false, b: 12, c: true, d: "12" });
});

it("goes by the quotes in --set", async () => {
  const at = "saltGce.minions.web.grains";
  const { grains } = await webOf(withWeb({}), [`${at}={a: "no", b: no}`, `${at}.c=12`]);

  expect(grains).toEqual({ role: "web", a: "no", b: false, c: 12 });
});

it("goes by the quotes in a preset", async () => {
  const repo = project(
    {
      "keelson.yaml": `extends: ./team\n${head}    web: {}\n`,
      "team/keelson-preset.yaml": 'defaults: {saltGce: {minions: {web: {grains: {a: "no", b: no}}}}}\n',
    },
    toolkit,
  );
  await repo.generate();

  expect(repo.read(paths.profiles)).toContain('a: "no"\n    b: false\n');
});
