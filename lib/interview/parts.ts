import type { Generator } from "../generator.ts";
import type { Prompter } from "./question.ts";
import type { Session } from "./session.ts";

const pathOf = (generator: Generator): string[] => [generator.key ?? generator.name];

export function partsOf(generators: readonly Generator[]): Generator[] {
  return generators.filter((generator) => generator.key !== undefined);
}

export function isOn(generator: Generator, session: Session): boolean {
  return session.answer(pathOf(generator)) !== undefined;
}

/** The first question. A part that is unticked leaves the topology. */
export async function askParts(
  generators: readonly Generator[],
  session: Session,
  prompter: Prompter,
): Promise<Generator[]> {
  const parts = partsOf(generators);
  const names = (await prompter.prompt({
    type: "checkbox",
    message: "Which parts do you want?",
    why: "Only these are asked about. Run this again to add more.",
    choices: parts.map((part) => ({ value: part.name, hint: part.summary })),
    default: parts.filter((part) => isOn(part, session)).map((part) => part.name),
    validate: (chosen) => (chosen.length === 0 ? "Choose at least one, with the space bar." : undefined),
  })) as string[];
  for (const part of parts) if (!names.includes(part.name)) session.set(pathOf(part), undefined);
  return parts.filter((part) => names.includes(part.name));
}

/** Switches the chosen parts on, with any that they cannot do without, and returns all of those in list order. */
export function switchOn(
  chosen: readonly Generator[],
  generators: readonly Generator[],
  session: Session,
  prompter: Prompter | undefined,
): Generator[] {
  const all = new Set(chosen);
  for (const part of all) {
    const needed = (part.needsOneOf ?? []).flatMap((name) => generators.filter((generator) => generator.name === name));
    const [first] = needed;
    if (first === undefined || needed.some((each) => all.has(each) || isOn(each, session))) continue;
    prompter?.say(`${part.name} needs ${needed.map((each) => each.name).join(" or ")}, so ${first.name} is added.`);
    all.add(first);
  }
  const ordered = generators.filter((generator) => all.has(generator));
  for (const part of ordered) if (!isOn(part, session)) session.set(pathOf(part), {});
  return ordered;
}
