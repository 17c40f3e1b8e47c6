import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";
import type { Writable } from "node:stream";

export type Closing = "ended" | "reader left" | "failed";

export interface PrivateStdout {
  stream: Writable;
  /** Resolves when nothing more can be written: after `stream.end()` has been carried out, or before. */
  closed: Promise<Closing>;
}

/** Takes stdout for a protocol. Whatever else in this process prints there, or starts a program that does, misses it. */
export function takeStdout(): PrivateStdout {
  const taken = throughRelay() ?? direct();
  Object.defineProperty(process, "stdout", { configurable: true, get: () => process.stderr });
  // Nobody may be reading stderr, which is no reason to fail.
  process.stderr.on("error", () => {});
  return taken;
}

/** Node cannot move a descriptor, so `cat` holds the real stdout, and descriptor 1 is opened anew. */
function throughRelay(): PrivateStdout | undefined {
  if (process.platform === "win32") return undefined;
  // Detached, it outlasts a Ctrl-C by the last few lines. It ends with its input, however we die.
  const relay = spawn("/bin/cat", { cwd: "/", env: {}, stdio: ["pipe", "inherit", "ignore"], detached: true });
  relay.on("error", () => {});
  if (relay.pid === undefined) return undefined;
  closeSync(1);
  try {
    openSync("/dev/stderr", "a");
  } catch {
    // A socket has no name by which to open it.
    openSync(devNull, "w");
  }
  const closed = new Promise<Closing>((resolve) =>
    relay.on("exit", (code, signal) => resolve(code === 0 ? "ended" : signal === "SIGPIPE" ? "reader left" : "failed")),
  );
  return { stream: relay.stdin, closed };
}

function direct(): PrivateStdout {
  const stream = process.stdout;
  const closed = new Promise<Closing>((resolve) =>
    stream
      .on("finish", () => resolve("ended"))
      .on("error", ({ code }: NodeJS.ErrnoException) => resolve(code === "EPIPE" ? "reader left" : "failed")),
  );
  return { stream, closed };
}
