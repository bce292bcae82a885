// Runs in Boundary's place under raw_exec: it answers on the task's ports, and tells the test what it was given.
const { readFileSync } = require("node:fs");
const http = require("node:http");
const net = require("node:net");

const config = () => readFileSync(process.argv[2], "utf8");
const name = /^\s*name\s*=\s*"(.*)"/m.exec(config())[1];
const portOf = (label) => process.env[`NOMAD_HOST_PORT_${label}`];

let hangups = 0;
process.on("SIGHUP", () => hangups++);
const state = () => JSON.stringify({ name, hangups, pid: process.pid, config: config(), env: process.env });

// A database job has no ports, so it prints this and ends.
if (!portOf("ops")) console.log(state());
for (const port of ["ops", "api"].map(portOf).filter(Boolean)) {
  http
    .createServer((request, response) => response.end(request.url === "/state" ? state() : name))
    .listen(port, "127.0.0.1");
}
for (const port of ["cluster", "proxy"].map(portOf).filter(Boolean)) {
  net.createServer((socket) => socket.on("error", () => {}).end(name)).listen(port, "127.0.0.1");
}
