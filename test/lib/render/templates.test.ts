import { expect, it } from "vitest";
import { compileTemplate } from "../../../lib/render/compile.ts";
import { Templates } from "../../../lib/render/templates.ts";
import { tidyHcl } from "../../../lib/render/tidy-hcl.ts";

const run = (name, source, view) =>
  new Templates({}, new Map(), []).run(name, view, { file: name, run: compileTemplate(name, source) });

it.each([
  ["main.tf.hbs", '"a \\"$${b}\\" *"'],
  ["run.sh.hbs", '"a \\"\\${b}\\" *"'],
  ["a.toml.hbs", '"a \\"${b}\\" *"'],
  ["README.md.hbs", 'a "\\${b}" \\*'],
])("quotes every value for the language of %s", (name, quoted) => {
  expect(run(name, "{{value}} {{concat value}}", { value: 'a "${b}" *' })).toBe(`${quoted} ${quoted}`);
});

it.each([
  "{{typo}}",
  "{{#if typo}}x{{/if}}",
  "{{#each typo}}x{{/each}}",
  "{{bare map.typo}}",
  "{{map.constructor}}",
  "{{blank}}",
  "{{map}}",
  "{{lookup map 'a'}}",
  "{{fix 'no/rule'}}",
])("refuses %s", (source) => {
  expect(() => run("a.md.hbs", source, { map: { a: 1 }, blank: undefined })).toThrow(/unknown|Expected text/);
});

it("does not add adjacent numbers", () => {
  expect(run("a.txt.hbs", "{{a}}{{b}}", { a: 1, b: 2 })).toBe("12");
});

it("reaches an outer name from inside a list of text", () => {
  expect(run("a.txt.hbs", "{{#each items}}{{../name}}{{this}}{{/each}}", { name: "n", items: ["a", "b"] })).toBe(
    "nanb",
  );
});

it("aligns HCL as fmt does, and leaves heredocs alone", () => {
  const written =
    'a {\n\n  b = 1\n  long = "${x("}")}"\n  data = <<EOT\n x = 1\n\n\n yy = 2\nEOT\n  to = 2\n  list = [\n  ]\n\n\n}\n';

  expect(tidyHcl(written)).toBe(
    'a {\n  b    = 1\n  long = "${x("}")}"\n  data = <<EOT\n x = 1\n\n\n yy = 2\nEOT\n  to   = 2\n  list = [\n  ]\n}\n',
  );
});
