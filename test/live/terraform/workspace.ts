import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { kubernetesPrograms, startClusters } from "../../support/kubernetes.ts";
import { run, succeed } from "../../support/programs.ts";
import { render } from "../../support/render.ts";
import { standInRepository } from "./stand-in-chart.ts";

export const applyPrograms = [...kubernetesPrograms, "terraform", "jq"];

const base64 = (text) => Buffer.from(text).toString("base64");

/** Real API servers, and ways to look into them. */
export async function startServers(names) {
  // Nothing here would clear a claim's finalizer.
  const servers = await startClusters(names, ["--disable-admission-plugins=StorageObjectInUseProtection"]);
  const get = async (cluster, path) => {
    const [namespace, ...resource] = path.split("/");
    const text = await servers.kubectl(cluster, [
      "get",
      resource.join("/"),
      "-n",
      namespace,
      "-ojson",
      "--ignore-not-found",
    ]);
    return text === "" ? undefined : JSON.parse(text);
  };
  return {
    ...servers,
    /** `path` is namespace/kind/name. */
    get,
    secret: async (cluster, namespace, name) => {
      const { data } = await get(cluster, `${namespace}/secret/${name}`);
      return Object.fromEntries(
        Object.entries(data).map(([key, value]) => [key, Buffer.from(value, "base64").toString()]),
      );
    },
    /** The servers share one etcd, whose revisions order the writes to all of them. */
    expectWrittenInOrder: async (...objects) => {
      const written = await Promise.all(
        objects.map(async ([cluster, path]) => Number((await get(cluster, path)).metadata.resourceVersion)),
      );
      expect(written).toEqual(written.toSorted((a, b) => a - b));
    },
  };
}

/** Where Helm records a release's revision. Its last write is when that revision was done. */
export const release = (name, revision = 1, namespace = "consul") =>
  `${namespace}/secret/sh.helm.release.v1.${name}.v${revision}`;

/** Generates the topology into a new folder, and runs `terraform init` there. */
export async function workspace(topology, variables) {
  const output = await render(topology);
  const root = output.write();
  const cwd = join(root, "terraform");
  const { consul, apps } = output.models.terraform;
  const envWith = (more = {}) => {
    const all = { consul_repository: repository, ...variables, ...more };
    return {
      ...Object.fromEntries(Object.entries(all).map(([name, value]) => [`TF_VAR_${name}`, value])),
      TF_CLI_ARGS_apply: "-no-color",
    };
  };
  const repository = consul && standInRepository(consul.chartVersion);
  const read = (path) => readFileSync(join(root, path), "utf8");
  const terraform = (args, more, env) => run("terraform", args, { cwd, env: { ...envWith(more), ...env } });
  await succeed("terraform", ["init"], { cwd });
  return {
    root,
    consul,
    apps,
    terraform,
    apply: (more) => succeed("terraform", ["apply", "-auto-approve"], { cwd, env: envWith(more) }),
    teardown: (args, input) => run(join(cwd, "teardown.sh"), args, { env: envWith(), input }),
    edit: (path, change) => {
      expect(change(read(path))).not.toBe(read(path));
      writeFileSync(join(root, path), change(read(path)));
    },
    /** Call it after a second apply, whose refresh is when a provider might read a secret back. */
    expectNotInState: (secrets, alsoNotIn = "") => {
      const state = read("terraform/terraform.tfstate");
      expect(state).toContain("helm_release");
      for (const secret of secrets)
        for (const form of [JSON.stringify(secret).slice(1, -1), base64(secret)])
          expect(state + alsoNotIn).not.toContain(form);
    },
  };
}
