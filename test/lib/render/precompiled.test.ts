import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { locateAndRender } from "../../../lib/project/locate-and-render.ts";
import { compileTemplate } from "../../../lib/render/compile.ts";
import { Templates } from "../../../lib/render/templates.ts";
import { precompileTemplate } from "../../../scripts/precompile-template.ts";
import { folderWith, packageRoot } from "../../support/folders.ts";
import { toolkit } from "../../support/toolkit.ts";

const precompiled = (name, source) => new Function(`return ${precompileTemplate(name, source)}`)();

function rendered(compile, source, view) {
  const sources = { "a.txt.hbs": source, "part.hbs": "{{@root.name}}\n\n{{#each list}}{{this}}{{/each}}\n" };
  const builtIn = Object.entries(sources).map(([name, text]) => [name, { run: compile(name, text) }]);
  return new Templates(Object.fromEntries(builtIn), new Map(), []).run("a.txt.hbs", view);
}

it.each([
  "{{#if zero}}a{{else if empty}}b{{else if list}}c{{/if}}{{#unless none}}d{{else}}e{{/unless}}",
  "{{#each map}}{{@key}}={{this}}{{#if @first}}<{{/if}}{{#if @last}}>{{/if}}{{@index}}{{/each}}",
  "{{#each empty}}a{{else}}b{{/each}}{{#each none}}a{{else}}{{name}}{{/each}}",
  "{{#each list as |item|}}{{#each ../map}}{{item}}{{this}}{{../../name}}{{/each}}{{/each}}",
  "{{#with map}}{{x}}{{#if x}}{{../name}}{{/if}}{{/with}}{{#with zero}}{{this}}{{/with}}{{#with none}}a{{else}}b{{/with}}",
  "a\n  {{> part.hbs}}\nb {{> part.hbs inner}}\n{{! said }}\n  {{~name~}}  \\{{name}}",
  "{{#if none.deeper}}a{{/if}}{{list.length}}{{concat name 1 true 'b'}}{{#if (eq none undefined)}}c{{/if}}",
])("means by %j what Handlebars does", (source) => {
  const view = {
    name: "n",
    zero: 0,
    none: undefined,
    empty: [],
    list: ["p", "q"],
    map: { x: 1, y: 2 },
    inner: { list: [3] },
  };

  expect(rendered(precompiled, source, view)).toBe(rendered(compileTemplate, source, view));
});

it("hands a preset's inline partials on, through a built-in template and to another of the preset's", () => {
  const builtIn = { "middle.hbs": "{{> replaced.hbs}}{{> footer.hbs}}", "footer.hbs": "built in", "replaced.hbs": "" };
  const own = {
    "top.hbs": '{{#*inline "slot"}}{{name}}{{/inline}}{{#*inline "footer.hbs"}}!{{/inline}}{{> middle.hbs}}',
    "replaced.hbs": "{{#> slot}}default{{/slot}} {{eq @root this}}",
  };
  const compiled = (sources, compile) =>
    Object.entries(sources).map(([name, text]) => [name, { file: name, run: compile(name, text) }]);
  const templates = new Templates(
    Object.fromEntries(compiled(builtIn, precompiled)),
    new Map(compiled(own, compileTemplate)),
    [],
  );

  expect([templates.run("top.hbs", { name: "n" }), templates.run("middle.hbs", {})]).toEqual([
    "n true!",
    "default truebuilt in",
  ]);
});

it("refuses an unknown name", () => {
  expect(() => rendered(precompiled, "{{#if typo}}a{{/if}}", { name: "n" })).toThrow(/"typo" is unknown/);
});

it.each(["{{> part a=1}}", "{{#list}}a{{/list}}", "{{#each list as |a b|}}{{/each}}", "{{../name}}", "{{lookup a b}}"])(
  "fails the build on %s, which it does not translate",
  (source) => {
    expect(() => precompileTemplate("a.txt.hbs", source)).toThrow(/cannot use/);
  },
);

it.each(["platform.yaml", "gitops.yaml", "boundary-access.yaml"])(
  "gives for %s the files that Handlebars gives from the same templates",
  async (example) => {
    const cwd = folderWith();
    cpSync(join(packageRoot, "examples", example), join(cwd, "keelson.yaml"));
    const names = readdirSync(join(packageRoot, "templates"), { recursive: true }).filter((name) =>
      name.endsWith(".hbs"),
    );
    const sourceOf = (name) => readFileSync(join(packageRoot, "templates", name), "utf8");
    const onHandlebars = names.map((name) => [name, { run: compileTemplate(name, sourceOf(name)) }]);
    const filesWith = async (templates) => (await locateAndRender({ ...toolkit, templates }, cwd, {})).outputs[0].files;

    expect(await filesWith(toolkit.templates)).toEqual(
      await filesWith({ ...toolkit.templates, ...Object.fromEntries(onHandlebars) }),
    );
  },
);
