import { closeSync, constants, mkdirSync, mkdtempSync, openSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";

/** Making pipes takes a process, so they are made in batches. */
const BATCH = 16;

/**
 * What Node calls a pipe is a socket, and on Linux `echo >/dev/stderr` fails on a socket. Node cannot call pipe(2),
 * so real pipes come from FIFOs that are opened at both ends and then deleted.
 */
export class PipeSupply {
  readonly #folder: string;
  readonly #mkfifo: (paths: string[]) => void;
  readonly #spare: { reader: number; writer: number }[] = [];

  constructor(folder: string, mkfifo: (paths: string[]) => void) {
    this.#folder = folder;
    this.#mkfifo = mkfifo;
  }

  /** Nothing where pipes are not needed or cannot be made. The caller closes `writer`. */
  take(): { reader: Socket; writer: number } | undefined {
    if (process.platform === "linux" && this.#spare.length === 0) this.#refill();
    const pipe = this.#spare.pop();
    return pipe && { reader: new Socket({ fd: pipe.reader, readable: true, writable: false }), writer: pipe.writer };
  }

  close(): void {
    for (const { reader, writer } of this.#spare.splice(0)) for (const fd of [reader, writer]) closeSync(fd);
  }

  #refill(): void {
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      const folder = mkdtempSync(join(this.#folder, "pipes-"));
      try {
        const paths = Array.from({ length: BATCH }, (_, index) => join(folder, String(index)));
        this.#mkfifo(paths);
        for (const path of paths) {
          const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
          this.#spare.push({ reader, writer: openSync(path, constants.O_WRONLY) });
        }
      } finally {
        // Not `rmSync`, which would stat them: after a stat of a FIFO, Node resolves a linked module without its link.
        for (const name of readdirSync(folder)) unlinkSync(join(folder, name));
        rmdirSync(folder);
      }
    } catch {
      // A read-only cache must not stop commands: sockets serve for nearly all of them.
    }
  }
}
