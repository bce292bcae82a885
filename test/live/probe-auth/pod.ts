// Does the kubelet's work for one rendered pod: its volumes, its containers and its probes.
import { chmodSync, chownSync, existsSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { folderWith, packageRoot } from "../../support/folders.ts";
import { run, serve, until } from "../../support/programs.ts";
import { ofKind } from "./chart.ts";

export const podNeeds = ["root", "unshare", "chroot", "helm", "apache2", "htpasswd", "busybox", "curl"];

const launcher = join(packageRoot, "test/live/probe-auth/container.sh");
let updates = 0;

/** Links through `..data`, which is swapped in one step, as in a real Secret or ConfigMap volume. */
function project(folder, files, mode, group) {
  const version = `..${++updates}`;
  mkdirSync(join(folder, version));
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, version, name), content, { mode });
    chownSync(join(folder, version, name), 0, group);
    if (!existsSync(join(folder, name))) symlinkSync(`..data/${name}`, join(folder, name));
  }
  symlinkSync(version, join(folder, "..next"));
  renameSync(join(folder, "..next"), join(folder, "..data"));
}

const basic = (pair) => ({ Authorization: `Basic ${Buffer.from(pair).toString("base64")}` });

/** The status of one request. `as` is user:password. */
export function statusOf(port, path, { method = "GET", as, headers = as && basic(as) } = {}) {
  return new Promise((resolve, reject) => {
    request({ host: "127.0.0.1", port, path, method, headers, agent: false }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on("error", reject)
      .end();
  });
}

const isOpen = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => socket.end(() => resolve(true)));
    socket.on("error", () => resolve(false));
  });

function podOf(spec, objects, image, secrets) {
  const { runAsUser, fsGroup } = spec.securityContext;
  const named = (kind, name) => objects.find((object) => object.kind === kind && object.metadata.name === name)?.data;
  const secretFiles = ({ secretName, items }) =>
    Object.fromEntries(
      items.map(({ key, path }) => [
        path,
        secrets[secretName]?.[key] ?? Buffer.from(named("Secret", secretName)[key], "base64"),
      ]),
    );
  const folders = Object.fromEntries(spec.volumes.map(({ name }) => [name, folderWith()]));
  const syncVolumes = () => {
    for (const { name, secret, configMap } of spec.volumes) {
      if (secret) project(folders[name], secretFiles(secret), secret.defaultMode, fsGroup);
      else if (configMap) project(folders[name], named("ConfigMap", configMap.name), 0o644, fsGroup);
      else chmodSync(folders[name], 0o777);
    }
  };
  syncVolumes();
  const argsFor = (container, command = container.command ?? ["default-command"]) => {
    const mounts = container.volumeMounts.map(({ name, mountPath, subPath = "", readOnly }) => {
      if (!existsSync(join(image, mountPath))) mkdirSync(join(image, mountPath), { recursive: true });
      return `${join(folders[name], subPath)}:${mountPath}:${readOnly ? "ro" : "rw"}`;
    });
    return ["--mount", "sh", launcher, image, String(runAsUser), ...mounts, "--", ...command];
  };
  return { argsFor, syncVolumes, exec: (container, command) => run("unshare", argsFor(container, command)) };
}

/** Starts the Deployment's pod, until the test ends. `secrets` are those that exist already, as name to data. */
export async function startPod(objects, image, secrets = {}) {
  const { spec } = ofKind(objects, "Deployment").spec.template;
  const { argsFor, syncVolumes, exec } = podOf(spec, objects, image, secrets);
  const runInitContainers = async () => {
    for (const container of spec.initContainers ?? []) {
      const { status, output } = await exec(container);
      if (status !== 0) throw new Error(`${container.name} failed: ${output}`);
    }
  };
  await runInitContainers();
  // A session of its own, since Apache signals its whole process group when it stops.
  const running = spec.containers.map((container) => serve("setsid", ["unshare", ...argsFor(container)]));
  const stop = () => Promise.all(running.map((each) => each.stop("SIGTERM")));
  onTestFinished(stop);
  const [server] = spec.containers;
  const portOf = (name) => server.ports.find((each) => each.name === name).containerPort;
  const port = portOf("http");
  const log = () => running.map((each) => each.log()).join("");
  await until("Apache to listen", () => isOpen(port), { log, seconds: 30 });

  const passes = async (probe) => {
    if (probe.exec) return (await exec(server, probe.exec.command)).status === 0;
    if (probe.tcpSocket) return isOpen(portOf(probe.tcpSocket.port));
    const { path, port: name, httpHeaders = [] } = probe.httpGet;
    const headers = Object.fromEntries(httpHeaders.map((header) => [header.name, header.value]));
    const status = await statusOf(portOf(name), path, { headers });
    return status >= 200 && status < 400;
  };
  return {
    port,
    log,
    stop,
    running,
    runInitContainers,
    status: (path, options) => statusOf(port, path, options),
    exec: (command) => exec(server, command),
    readiness: () => exec(server, server.readinessProbe.exec.command),
    /** Whether each probe passes: this pod's own, or those of another rendered container. */
    probes: async (container = server) => ({
      startup: await passes(container.startupProbe),
      readiness: await passes(container.readinessProbe),
      liveness: await passes(container.livenessProbe),
    }),
    changeSecret: (name, data) => {
      secrets[name] = data;
      syncVolumes();
    },
  };
}

/** Runs the pod of `helm test`. The Service's name leads to loopback, so its port must be the container's. */
export function runTestPod(objects, image, secrets = {}) {
  const { spec } = ofKind(objects, "Pod");
  return podOf(spec, objects, image, secrets).exec(spec.containers[0]);
}
