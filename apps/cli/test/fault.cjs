// Loaded into pi2 with --require. Just before its Nth change to a file or start of a program, it sends itself a signal,
// or really fills the disk. FAULT is "N SIGNAL" or "N full", and with a third word only calls that name it count.
// With "N SIGKILL-after-log", it dies just after its Nth write of a checkpoint entry instead, and with
// "1 SIGKILL-after-start" just after it has started a command.
const fs = require("node:fs");
const childProcess = require("node:child_process");

const [at, kind, named = ""] = process.env.FAULT.split(" ");
const { openSync, writeSync, closeSync } = fs;
let left = Number(at);

function fail() {
  writeSync(2, "[fault]\n");
  if (kind !== "full") return process.kill(process.pid, kind);
  const filler = openSync(`${process.env.HOME}/filler`, "a");
  try {
    for (;;) writeSync(filler, Buffer.alloc(1 << 20));
  } catch {
    closeSync(filler);
  }
}

function count(module, names) {
  for (const name of names) {
    const real = module[name];
    module[name] = (...args) => {
      const path = String(args[name === "renameSync" ? 1 : 0]);
      if (!path.includes(".lock") && path.includes(named) && --left === 0) fail();
      return real(...args);
    };
  }
}

if (kind === "SIGKILL-after-log") {
  fs.writeSync = (...args) => {
    const written = writeSync(...args);
    if (String(args[1]).includes("pi2.checkpoint") && --left === 0) process.kill(process.pid, "SIGKILL");
    return written;
  };
} else if (kind === "SIGKILL-after-start") {
  const { spawn } = childProcess;
  childProcess.spawn = (program, ...rest) => {
    const child = spawn(program, ...rest);
    if (program === "bash" && --left === 0) process.kill(process.pid, "SIGKILL");
    return child;
  };
} else {
  count(fs, ["renameSync", "unlinkSync", "copyFileSync", "writeSync", "linkSync", "rmdirSync", "chmodSync"]);
  count(childProcess, ["spawn"]);
}
require("node:module").syncBuiltinESMExports();
process.env.NODE_OPTIONS = "";
