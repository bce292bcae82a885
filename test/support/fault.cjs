// Preloaded into the command to fail its Nth change to the disk: KEELSON_FAULT=kill:N or full:N. With count:0 it prints how many there were.
const fs = require("node:fs");

const [kind, at] = process.env.KEELSON_FAULT.split(":");
const { writeFileSync } = fs;
let changes = 0;

for (const name of ["writeFileSync", "renameSync", "mkdirSync", "rmSync"]) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    if (++changes !== Number(at) || (kind === "full" && name === "rmSync")) return real(path, ...rest);
    if (name === "writeFileSync") writeFileSync(path, rest[0].slice(0, rest[0].length / 2));
    if (kind === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC", syscall: name, path });
  };
}
require("node:module").syncBuiltinESMExports();
if (kind === "count") process.on("exit", () => process.stderr.write(`changes: ${changes}\n`));
