// Preloaded into the command, to act at its changes to the disk. KEELSON_FAULT is one of:
//   kill:N, full:N  ends the process, or fills the disk, halfway through the Nth change
//   record:FOLDER   leaves in FOLDER/N what kill:N would leave, for every N
const fs = require("node:fs");
const { dirname, join, relative } = require("node:path");

const [, kind, at] = /^(\w+):(.*)$/.exec(process.env.KEELSON_FAULT);
const { mkdirSync, writeFileSync } = fs;
let changes = 0;

/** Hard links keep each file's time, and Keelson changes no file in place. */
function linkTree(from, to) {
  mkdirSync(to, { recursive: true });
  for (const entry of fs.readdirSync(from, { withFileTypes: true }))
    (entry.isDirectory() ? linkTree : fs.linkSync)(join(from, entry.name), join(to, entry.name));
}

for (const name of ["writeFileSync", "renameSync", "mkdirSync", "rmSync"]) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    const writeHalf = (file) =>
      name === "writeFileSync" &&
      fs.existsSync(dirname(file)) &&
      writeFileSync(file, rest[0].slice(0, rest[0].length / 2));
    changes++;
    if (kind === "record") {
      linkTree(".", join(at, String(changes)));
      writeHalf(join(at, String(changes), relative(".", path)));
    }
    if (changes !== Number(at) || (kind === "full" && name === "rmSync")) return real(path, ...rest);
    writeHalf(path);
    if (kind === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC", syscall: name, path });
  };
}
