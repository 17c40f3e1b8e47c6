import { randomUUID } from "node:crypto";
import { quote } from "@pi2/agent-core/internal";
import { leaveRunning } from "../commands/clean-output.ts";
import type { Launch } from "../commands/launch.ts";
import type { Child } from "../processes/processes.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";

/**
 * Reads commands from stdin, which is a socket, so that without `--norc` it would take us for sshd and read .bashrc.
 * Reports go through a copy of stdout, which `exec >file` leaves alone.
 */
export const SHELL = ["bash", "--norc", "-c", "exec bash --norc -s 2>&1 251>&1"];

/** A bash that runs one command after another, and reports the status and its folder after each. */
export class PersistentShell {
  readonly child: Child;
  readonly sandbox: Sandbox | undefined;
  cwd: string;
  alive = true;
  readonly #id = randomUUID();
  readonly #opening = Buffer.from(`\0${this.#id}\0`);
  #held: Buffer = Buffer.of();
  #running: { sink(chunk: Buffer): void; done(status: number): void } | undefined;

  constructor(child: Child, { cwd, sandbox }: Launch) {
    this.sandbox = sandbox;
    this.child = child;
    this.cwd = cwd;
    child.output[0].on("data", (chunk: Buffer) => this.#read(chunk));
    leaveRunning(child, () => !this.#running);
    child.exited.then(() => {
      this.alive = false;
    });
  }

  /** Resolves to the status, unless the shell ends first. Output between commands is dropped. */
  run(command: string, sink: (chunk: Buffer) => void): Promise<number> {
    // In `eval`, an unclosed quote is that command's error, and cannot swallow the report. After such an error,
    // bash 5.2 needs the blank line to see `{` as a keyword again.
    const report = `builtin printf '\\0%s\\0%s\\0%s\\0' ${this.#id} "$?" "$(builtin pwd -P)" >&251`;
    this.child.send(`builtin eval -- ${quote(command)} </dev/null 251>&-\n\n{ ${report}; } 2>/dev/null\n`);
    return new Promise((done) => {
      this.#running = { sink, done };
    });
  }

  #read(chunk: Buffer): void {
    const bytes = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    const start = this.#reportStart(bytes);
    this.#running?.sink(bytes.subarray(0, start));
    this.#held = bytes.subarray(start);
    const [status, cwd, rest] = this.#held.subarray(this.#opening.length).toString().split("\0");
    if (rest === undefined) return;
    this.cwd = cwd || this.cwd;
    this.#running?.done(Number(status));
    this.#running = undefined;
    this.#held = Buffer.of();
  }

  /** Where a report begins, or what may yet grow into one. */
  #reportStart(bytes: Buffer): number {
    const whole = bytes.indexOf(this.#opening);
    if (whole !== -1) return whole;
    const last = bytes.lastIndexOf(0);
    return last !== -1 && this.#opening.indexOf(bytes.subarray(last)) === 0 ? last : bytes.length;
  }
}
