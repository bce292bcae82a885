import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { folderWith } from "../../support/folders.ts";

const answers = [
  [/^\/_ping$/, "OK"],
  [/^\/version$/, { Version: "27.0.0", ApiVersion: "1.46" }],
  [/^\/info$/, { OSType: "linux", Runtimes: { runc: {} }, DefaultRuntime: "runc" }],
  [/^\/(networks|containers\/json)$/, []],
  [/^\/images\/create$/, { status: "Downloaded" }],
  [/^\/images\/.+\/json$/, { Id: "sha256:0", Config: {} }],
];

/** Enough of Docker's API, on a private socket, for Nomad's driver to ask for a container. It records that, and refuses. */
export async function startMockEngine() {
  const socket = join(folderWith(), "engine.sock");
  const created = [];
  const server = createServer(async (request, response) => {
    const path = request.url.replace(/^\/v[\d.]+|\?.*$/g, "");
    if (path === "/containers/create") created.push(await json(request));
    const [, answer] = answers.find(([pattern]) => pattern.test(path)) ?? [];
    response.writeHead(answer ? 200 : 400, { "Api-Version": "1.46", "Content-Type": "application/json" });
    response.end(JSON.stringify(answer ?? { message: "The mock engine runs nothing" }));
  }).listen(socket);
  await once(server, "listening");
  chmodSync(socket, 0o666);
  return { socket, created, stop: () => server.close().closeAllConnections() };
}
