import type { Generator } from "../lib/generator.ts";

interface Listed {
  /** The top-level key of the topology that needs it. Without one, it is always loaded. */
  readonly key?: string;
  load(): Promise<Generator>;
}

/** In dependency order: a model can read only those before it. */
export const listed: readonly Listed[] = [
  { load: async () => (await import("./app/generator.ts")).app },
  { key: "rke2", load: async () => (await import("./rke2/generator.ts")).rke2 },
  { key: "consul", load: async () => (await import("./consul/generator.ts")).consul },
  { key: "probeAuth", load: async () => (await import("./probe-auth/generator.ts")).probeAuth },
  { key: "terraform", load: async () => (await import("./terraform/generator.ts")).terraform },
  { key: "gitops", load: async () => (await import("./gitops/generator.ts")).gitops },
  { key: "boundary", load: async () => (await import("./boundary/generator.ts")).boundary },
  { key: "traefik", load: async () => (await import("./traefik/generator.ts")).traefik },
  { key: "saltGce", load: async () => (await import("./salt-gce/generator.ts")).saltGce },
];
