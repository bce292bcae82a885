import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { tidyMarkdown } from "../lib/render/tidy-markdown.ts";
import { fleetTopology } from "./fleet.ts";

interface Contender {
  readonly label: string;
  readonly command: readonly string[];
  /** Where it writes. It is emptied before each run. */
  readonly out?: string;
}

const rounds = Number(process.env.ROUNDS ?? 15);
const scratch = mkdtempSync(join(tmpdir(), "keelson-bench-"));
// The first triples the cost of starting Node, which would flatter every ratio.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };

function write(path: string, text: string): string {
  mkdirSync(dirname(join(scratch, path)), { recursive: true });
  writeFileSync(join(scratch, path), text);
  return join(scratch, path);
}

function execute({ command, out }: Contender, wrapper: readonly string[] = []): string {
  if (out !== undefined) rmSync(join(scratch, out), { recursive: true, force: true });
  const [program = "", ...args] = [...wrapper, ...command];
  const { status, stderr } = spawnSync(program, args, {
    cwd: scratch,
    env,
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(`${command.join(" ")} failed:\n${stderr}`);
  return stderr.trim().split("\n").at(-1) ?? "";
}

function cpuMilliseconds(contender: Contender): number {
  const times = execute(contender, ["bash", "-c", 'TIMEFORMAT="%3U %3S"; time "$@"', "bash"]);
  return times.split(" ").reduce((sum, seconds) => sum + Number(seconds) * 1000, 0);
}

function peakMegabytes(contender: Contender): string {
  const [program, ...args] = contender.command;
  if (program !== process.execPath) return "";
  const probe = write("peak.cjs", 'process.on("exit", () => console.error("\\n" + process.resourceUsage().maxRSS));');
  return (Number(execute({ ...contender, command: [program, "--require", probe, ...args] })) / 1024).toFixed(0);
}

function peers(): Contender[] {
  const body = (name: string): string =>
    Array.from({ length: 18 }, (_, line) => `key${line}: ${name}-${line}\n`).join("");
  for (let file = 0; file < 40; file++) {
    write(`_templates/bench/new/${file}.ejs.t`, `---\nto: hygen/${file}.yaml\n---\n${body("<%= name %>")}`);
    write(`template/${file}.yaml.jinja`, body("{{ name }}"));
  }
  write("template/copier.yml", "name:\n  type: str\n");
  const copier = resolve(".tools/copier/bin/copier");
  if (!existsSync(copier)) console.error("copier is left out. `npm run tools -- --bench` installs it.");
  return [
    {
      label: "hygen, 40 small files",
      command: [process.execPath, resolve("node_modules/hygen/dist/bin.js"), "bench", "new", "--name", "acme"],
      out: "hygen",
    },
    ...(existsSync(copier)
      ? [
          {
            label: "copier, 40 small files",
            command: [copier, "copy", "--data", "name=acme", "template", "copier"],
            out: "copier",
          },
        ]
      : []),
  ];
}

function contenders(): Contender[] {
  const keelson = [process.execPath, resolve("dist/keelson.cjs")];
  const on = (command: string, topology: string, out: string): string[] => [
    ...keelson,
    command,
    "--topology",
    topology,
    "--out",
    out,
  ];
  const platform = resolve("examples/platform.yaml");
  return [
    { label: "`node -e 0`", command: [process.execPath, "-e", "0"] },
    { label: "`keelson --help`", command: [...keelson, "--help"] },
    { label: "`keelson generate`, empty folder", command: on("generate", platform, "platform"), out: "platform" },
    { label: "`keelson generate`, no change", command: on("generate", platform, "platform") },
    { label: "`keelson check`", command: on("check", platform, "platform") },
    ...peers(),
    ...[20, 200].map((size) => ({
      label: `\`keelson generate\`, ${size} clusters`,
      command: on("generate", write(`fleet-${size}.yaml`, fleetTopology(size)), `fleet-${size}`),
      out: `fleet-${size}`,
    })),
  ];
}

const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;

try {
  const all = contenders();
  // Interleaved, so that a busy moment on the machine falls on all alike.
  const samples = Array.from({ length: rounds }, () => all.map(cpuMilliseconds));
  const medians = all.map((_, index) => median(samples.map((round) => round[index] ?? 0)));
  const rows = all.map((contender, index) => {
    const entries =
      contender.out === undefined
        ? []
        : readdirSync(join(scratch, contender.out), { recursive: true, withFileTypes: true });
    const cpu = medians[index] ?? 0;
    const cells = [
      contender.label,
      entries.filter((entry) => entry.isFile()).length || "",
      cpu.toFixed(0),
      (cpu / (medians[0] ?? 1)).toFixed(1),
      peakMegabytes(contender),
    ];
    return `| ${cells.join(" | ")} |`;
  });
  console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}, median of ${rounds} rounds\n`);
  console.log(
    tidyMarkdown(
      ["| Command | Files written | CPU ms | x `node -e 0` | Peak MB |", "| - | - | - | - | - |", ...rows].join("\n"),
    ),
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
