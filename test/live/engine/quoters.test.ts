import fc from "fast-check";
import { expect, it } from "vitest";
import { hcl } from "../../../lib/render/quote/hcl.ts";
import { shell, shellWord } from "../../../lib/render/quote/shell.ts";
import { yamlText } from "../../../lib/render/yaml.ts";
import { awkwardText, seeded } from "../../support/cases.ts";
import { folderWith } from "../../support/folders.ts";
import { describeWith, succeed } from "../../support/programs.ts";

const lookalikes = [
  "y",
  "N",
  "on",
  "Off",
  "~",
  "1_000",
  "0b11",
  "0X1F",
  "0o755",
  "+0x1",
  ".inf",
  "2026-01-01",
  "=",
  "<<",
  "e3",
  "10m",
  "a:1",
  "$$${a}",
  "%%%{a}",
  "\u0085",
  "",
];
const texts = [...lookalikes, ...fc.sample(awkwardText, seeded(600))];
const keyed = Object.fromEntries(texts.filter((text) => text !== "<<").map((text) => [text, text]));

describeWith(["terraform", "nomad", "helm", "bash"], "text that Keelson quotes", () => {
  it("reaches terraform unchanged", async () => {
    const cwd = folderWith({ "main.tf": `output "data" {\n  value = ${hcl({ texts, keyed })}\n}\n` });
    await succeed("terraform", ["apply", "-auto-approve"], { cwd });

    expect(JSON.parse(await succeed("terraform", ["output", "-json", "data"], { cwd }))).toEqual({ texts, keyed });
  });

  it("reaches nomad unchanged", async () => {
    const cwd = folderWith({
      "a.nomad.hcl": `job "a" {\n  group "a" {\n    service {\n      tags = ${hcl(texts)}\n    }\n  }\n}\n`,
    });

    expect(
      JSON.parse(await succeed("nomad", ["job", "run", "-output", "a.nomad.hcl"], { cwd })).Job.TaskGroups[0]
        .Services[0].Tags,
    ).toEqual(texts);
  });

  it("reaches helm unchanged", async () => {
    const cwd = folderWith({
      "Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n",
      "values.yaml": yamlText({ texts, keyed }),
      "templates/a.yaml": "data: {{ toJson .Values | b64enc }}\n",
    });
    const encoded = /data: (\S+)/.exec(await succeed("helm", ["template", "."], { cwd }))[1];

    expect(JSON.parse(Buffer.from(encoded, "base64").toString())).toEqual({ texts, keyed });
  });

  it.each([shell, shellWord])("reaches bash unchanged through %o", async (quote) => {
    // With no PATH and no redirections, a slip in the quoting could run nothing.
    const printed = await succeed("/bin/bash", ["--restricted"], {
      cwd: folderWith(),
      env: { PATH: "/nonexistent" },
      input: `printf '%s\\0' ${quote(texts)}`,
    });

    expect(printed.split("\0").slice(0, -1)).toEqual(texts);
  });
});
