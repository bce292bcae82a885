import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import { folderWith } from "../../support/folders.ts";
import { run, succeed } from "../../support/programs.ts";
import { render } from "../../support/render.ts";

export const modes = ["exec", "header", "path", "tcp"];

/** Generates the chart of one app, named `site`, and gives its folder. */
export async function chartOf(app) {
  return join((await render({ probeAuth: { site: app } })).write(), "charts/site");
}

export const valuesFlag = (values) => ["--values", join(folderWith({ "v.yaml": JSON.stringify(values) }), "v.yaml")];

export const withPassword = (password, values = {}) => ({ htpasswdCreds: { password }, ...values });

export const tryTemplate = (chart, flags, helm = "helm") => run(helm, ["template", "site", chart, ...flags]);

export const objectsIn = (text) =>
  parseAllDocuments(text, { version: "1.1" })
    .map((document) => document.toJS())
    .filter(Boolean);

export async function template(chart, values, helm = "helm") {
  return objectsIn(await succeed(helm, ["template", "site", chart, ...valuesFlag(values)]));
}

export const ofKind = (objects, kind) => objects.find((object) => object.kind === kind);
export const serverOf = (objects) => ofKind(objects, "Deployment").spec.template.spec.containers[0];
