// Runs a command on a pseudo-terminal, in or outside the sandbox, by wrapping its command line.
import { createRequire } from "node:module";
import type { Sandbox } from "../sandbox/sandbox.ts";

/** Wide, since a program that breaks its own lines could break a secret in two. */
export const COLUMNS = 200;
export const ROWS = 50;

/**
 * Opens the terminal, prints its name, and then passes stdin to it and its output to stderr. It is a process of its own
 * because every later child would inherit the terminal, and a confined one could type into an unconfined shell.
 */
const RELAY = `
const fs = require("fs"), native = { exports: {} };
// It shares the command's process group, and so gets the signals of its keys.
for (const signal of ["SIGINT", "SIGQUIT", "SIGTSTP", "SIGHUP"]) process.on(signal, () => {});
process.on("uncaughtException", ({ message }) => { console.error("No terminal could be opened: " + message); process.exit(1); });
process.dlopen(native, process.argv[1]);
const { master, slave, pty } = native.exports.open(${COLUMNS}, ${ROWS});
fs.writeSync(1, pty);
fs.closeSync(1);

const output = new (require("tty").ReadStream)(master);
output.on("error", () => {}).on("close", () => process.stdin.destroy()).pipe(process.stderr);
// Node takes a hang-up for the end, though more may be waiting.
output.on("end", () => {
  try { for (let bytes, size; (size = fs.readSync(master, (bytes = Buffer.alloc(4096)))); ) process.stderr.write(bytes.subarray(0, size)); } catch {}
});

let keys = Buffer.of(), retry;
function type() {
  clearTimeout(retry);
  try { keys = keys.subarray(fs.writeSync(master, keys)); } catch {}
  if (keys.length > 0) retry = setTimeout(type, 10).unref();
}
// Its input closes when the command exits. Until then the terminal must stay open.
process.stdin.on("data", (more) => { keys = Buffer.concat([keys, more]); type(); }).on("end", () => fs.closeSync(slave));`;

/** The command still leads its session, so it is stopped like any other, and opening the terminal makes that its own. */
const WRAPPER = `exec 3<&0
tty=$(NODE_OPTIONS= NODE_EXTRA_CA_CERTS= "$1" -e "$2" "$3" <&3 3<&- &)
[ -n "$tty" ] || exit 126
shift 3
unset COLUMNS LINES
export TERM=xterm-256color HISTFILE= NODE_REPL_HISTORY= PYTHON_BASIC_REPL=1
exec "$@" 0<>"$tty" >&0 2>&0 3<&-`;

export function onTerminal(argv: string[], sandbox: Sandbox | undefined): string[] {
  const library = nativeLibrary();
  return [
    "bash",
    "--norc",
    "-c",
    WRAPPER,
    "bash",
    process.execPath,
    RELAY,
    sandbox?.copyIn(library) ?? library,
    ...argv,
  ];
}

function nativeLibrary(): string {
  const name = `@lydell/node-pty-${process.platform}-${process.arch}`;
  try {
    return createRequire(createRequire(import.meta.url).resolve("@lydell/node-pty")).resolve(`${name}/pty.node`);
  } catch {
    throw new Error(`There is no terminal, since pi2 was installed without ${name}. Use background instead.`);
  }
}
