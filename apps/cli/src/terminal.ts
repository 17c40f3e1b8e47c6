// This process's place on its terminal.
import { spawn, spawnSync } from "node:child_process";
import { closeSync, constants, openSync, readFileSync, statSync, writeSync } from "node:fs";

/** A terminal, told apart from a later one that has the same name. */
export interface Terminal {
  path: string;
  created: number;
}

const TRIES = 3;

export function ownTerminal(): Terminal | undefined {
  if (!process.stderr.isTTY) return undefined;
  const path = spawnSync("tty", { stdio: [2, "pipe", "ignore"], encoding: "utf8" }).stdout?.trim();
  const created = path ? statSync(path, { throwIfNoEntry: false })?.ctimeMs : undefined;
  return created === undefined ? undefined : { path, created };
}

/** Does nothing if that terminal has closed. */
export function writeTo({ path, created }: Terminal, text: string): void {
  try {
    if (statSync(path).ctimeMs !== created) return;
    const file = openSync(path, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    writeSync(file, text);
    closeSync(file);
  } catch {
    // It has closed, or takes no output.
  }
}

/** Our process group, and the one that has the terminal. */
function groups(): (string | undefined)[] {
  if (process.platform !== "linux")
    return spawnSync("ps", ["-o", "pgid=,tpgid=", "-p", String(process.pid)], { encoding: "utf8" })
      .stdout.trim()
      .split(/\s+/);
  const [, , own, , , foreground] = readFileSync("/proc/self/stat", "utf8")
    .replace(/^.*\) /s, "")
    .split(" ");
  return [own, foreground];
}

/** A job in the background that reads its terminal is stopped for it. */
export function isInForeground(): boolean {
  const [own, foreground] = groups();
  return own === foreground;
}

/**
 * Does what Ctrl-Z and `bg` would. Node cannot fork, and a new process could not take over a running command, a reply
 * or an open question. Resolves to false where no shell with job control started pi2.
 */
export async function moveToBackground(): Promise<boolean> {
  // While it is open, Node restores the terminal's settings at exit, for which a background job is stopped.
  process.stdin.destroy();
  await new Promise((resolve) => setTimeout(resolve));
  const script = 'while sleep 0.1; do kill -s CONT -- "-$0" || exit; done';
  const waker = spawn("sh", ["-c", script, groups()[0] ?? ""], { detached: true, stdio: "ignore", cwd: "/" });
  waker.on("error", () => {});
  // A shell that is slow to look misses a stop that is already over.
  for (let tries = 0; waker.pid && tries < TRIES && isInForeground(); tries++) process.kill(0, "SIGTSTP");
  waker.kill();
  if (isInForeground()) return false;
  // The same for the standard streams, whose settings are the shell's from now on.
  for (const stream of [0, 1, 2]) {
    closeSync(stream);
    openSync("/dev/null", "r+");
  }
  return true;
}
