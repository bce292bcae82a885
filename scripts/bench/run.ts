import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { tidyMarkdown } from "../../lib/render/tidy-markdown.ts";
import { fleet, hygenLabel, peers, referencePlatform } from "./contenders.ts";
import { medianCosts } from "./measure.ts";

const rounds = Number(process.env.ROUNDS ?? 31);
const fleetRounds = Number(process.env.FLEET_ROUNDS ?? 1);
const scratch = mkdtempSync(join(tmpdir(), "keelson-bench-"));

function printTable(head: readonly string[], rows: readonly (readonly string[])[]): void {
  const lines = [head, head.map(() => "-"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(tidyMarkdown(lines.join("\n")));
}

function againstHygen(): void {
  const costs = medianCosts(
    [...peers(join(scratch, "peers")), ...referencePlatform(join(scratch, "platform"))],
    rounds,
  );
  const hygen = costs.find(({ label }) => label === hygenLabel)?.cpu ?? NaN;
  printTable(
    ["Command", "CPU ms", "Times hygen", "Peak MB"],
    costs.map(({ label, cpu, megabytes }) => [label, cpu.toFixed(0), (cpu / hygen).toFixed(2), megabytes.toFixed(0)]),
  );
}

function atScale(): void {
  const costs = medianCosts(
    [20, 200].flatMap((size) => fleet(join(scratch, `fleet-${size}`), size)),
    fleetRounds,
  );
  const large = costs.splice(costs.length / 2);
  printTable(
    ["Command", "CPU ms, 20 clusters", "CPU ms, 200 clusters", "Times", "Peak MB, 200 clusters"],
    large.map(({ label, cpu, megabytes }, index) => {
      const small = costs[index]?.cpu ?? NaN;
      return [label, small.toFixed(0), cpu.toFixed(0), (cpu / small).toFixed(1), megabytes.toFixed(0)];
    }),
  );
}

try {
  console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}\n`);
  if (rounds > 0) againstHygen();
  if (fleetRounds > 0) atScale();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
