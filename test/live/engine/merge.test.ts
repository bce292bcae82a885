import { expect, it } from "vitest";
import { generators } from "../../support/toolkit.ts";
import { namingOf } from "../../../lib/generator.ts";
import { markerIn } from "../../../lib/merge/markers.ts";
import { mergeText } from "../../../lib/merge/merge.ts";
import { example } from "../../support/folders.ts";
import { leavesOf } from "../../support/leaves.ts";
import { describeWith } from "../../support/programs.ts";
import { textsOf } from "../../support/render.ts";
import { pairs } from "./merge-pairs.ts";

const before = textsOf(example("platform"));

describeWith(["terraform", "nomad", "shfmt"], "an edit and a change that do not contradict", () => {
  it.each(pairs)("%s, in %s", async (_, path, edit, ...settings) => {
    const [base, generated] = [(await before)[path], (await textsOf(example("platform"), settings))[path]];
    const yours = await edit(base);
    expect([yours === base, generated === base], "whether the edit, or the change, did nothing").toEqual([
      false,
      false,
    ]);

    const merged = await mergeText(path, { base, yours, generated }, namingOf(generators));

    expect(markerIn(merged), merged).toBeUndefined();
    // As if the user had made the edit afterwards. A block that both add would then be there twice.
    const expected = await leavesOf(path, await edit(generated)).catch(async () => ({
      ...(await leavesOf(path, yours)),
      ...(await leavesOf(path, generated)),
    }));
    expect(await leavesOf(path, merged)).toEqual(expected);
  });
});
