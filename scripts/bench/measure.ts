import { spawnSync } from "node:child_process";

export interface Contender {
  readonly label: string;
  readonly cwd: string;
  readonly command: readonly string[];
  /** Runs before each measurement, and is not part of it. */
  prepare?(): void;
}

export interface Cost {
  /** User and system time, in milliseconds. */
  readonly cpu: number;
  readonly megabytes: number;
}

// The first triples the cost of starting Node, which would flatter every ratio.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined, LC_NUMERIC: "C" };

// GNU time gives the memory, and bash the CPU time, because GNU time rounds it to 10 ms.
const timed = 'TIMEFORMAT="%3U %3S"; time command time --format %M "$@"';
const commandNotFound = 127;

function costOf({ command, cwd, prepare }: Contender): Cost {
  prepare?.();
  const { status, stderr } = spawnSync("bash", ["-c", timed, "bash", ...command], {
    cwd,
    env,
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status === commandNotFound) throw new Error(`The benchmark needs GNU time on PATH:\n${stderr}`);
  if (status !== 0) throw new Error(`${command.join(" ")} failed:\n${stderr}`);
  const [kilobytes = 0, user = 0, system = 0] = stderr.trim().split(/\s/).slice(-3).map(Number);
  return { cpu: (user + system) * 1000, megabytes: kilobytes / 1024 };
}

const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;

/** The rounds are interleaved, so that a busy moment on the machine falls on all alike. */
export function medianCosts(contenders: readonly Contender[], rounds: number): (Cost & Pick<Contender, "label">)[] {
  const samples = Array.from({ length: rounds }, () => contenders.map(costOf));
  return contenders.map(({ label }, index) => {
    const own = samples.flatMap((round) => round[index] ?? []);
    return { label, cpu: median(own.map(({ cpu }) => cpu)), megabytes: median(own.map(({ megabytes }) => megabytes)) };
  });
}
