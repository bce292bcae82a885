import * as z from "../../lib/lazy-zod.ts";
import { app } from "../../generators/app/generator.ts";
import { toolkit as builtIn } from "./toolkit.ts";
import { placeIn } from "../../lib/import/importer.ts";
import { foundIn } from "../../lib/rules/document.ts";
import { defineRule, inDocument } from "../../lib/rules/rule.ts";

// A small generator for tests of import. Its file is a map with the key `widget`.

const kind = { name: "widget" };
const text = {
  severity: "error",
  title: "A widget is too large.",
  reason: "Widgets stay small.",
  symptom: "S.",
  cause: "C.",
  fix: "F.",
};
const sizeRule = (id, most, more) =>
  defineRule(
    { ...text, id, ...more },
    inDocument(kind, ({ size }, flag) => size > most && flag(["size"], "Too large.")),
  );

const recognise = (files) =>
  files
    .flatMap(({ trees }) => trees)
    .flatMap((tree) => (tree.data.widget ? [{ kind, data: tree.data.widget, ...foundIn(tree, ["widget"]) }] : []));

async function importFiles({ documentsOf, set, interview }) {
  const [found] = documentsOf(kind);
  if (found === undefined) return undefined;
  set(["widget", "size"], found.data.size, { comment: "As it runs today.", from: placeIn(found, ["size"]) });
  await interview.ask({ path: ["widget", "host"], message: "Where does it run?", why: "No file says." });
  const compare = (output) => [
    {
      file: found.file.path,
      was: found.data,
      now: output.documentsOf(kind)[0].data,
      secrets: { keys: /^token$/ },
      reason: ([key]) => `Widgets have no ${key}.`,
    },
  ];
  return { sources: [found.file], compare };
}

const widget = {
  name: "widget",
  key: "widget",
  summary: "A widget",
  schema: z.strictObject({ size: z.int().default(1), host: z.string() }),
  rules: [sizeRule("widget/large", 5), sizeRule("widget/huge", 50, { absolute: true })],
  questions: async () => {},
  model: (section) => section,
  documents: (model) => [{ kind, data: model, topologyKey: ({ path }) => ["widget", ...path] }],
  declare: () => ({}),
  files: ({ size }, { render }) => [render.yaml("widget/widget.yaml", { widget: { size } })],
  recogniser: async () => ({ recognise }),
  importer: async () => ({ importFiles }),
};

export const toolkit = { ...builtIn, generators: [app, widget] };
