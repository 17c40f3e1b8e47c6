import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import {
  deserializeMessage,
  type JSONRPCMessage,
  PARSE_ERROR,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { messageOf, startWatchdog } from "@pi2/agent-core/internal";
import { MAX_MESSAGE_BYTES, type ProgramSpec, type ServerHost, TOO_LARGE } from "./contract.ts";

/** Ends the server's process group if pi2 dies. */
const WATCHDOG = 'read -r _; kill -s TERM -- "-$0" && sleep 2 && kill -s KILL -- "-$0"';
/** How long a server has to exit once its input is closed, and then after SIGTERM. */
const LEAVE_MS = 250;
const GRACE_MS = 2000;
const MAX_LOG_CHARS = 64 * 1024;

/**
 * A server on stdio. The SDK's transport ends only the process that it started, which is often just `npx`, and
 * leaves the server within reach of the terminal's Ctrl-C. This one gives it a process group, and ends all of that.
 */
export class Program {
  /** How the program ended, if it did so unasked. */
  exit?: string;
  /** The file with what it printed, once it is closed. */
  log?: string;
  readonly #spec: ProgramSpec & { name: string };
  readonly #host: ServerHost;
  readonly #onBroken: (reason: string) => void;
  #running?: { child: ChildProcessWithoutNullStreams; group: number; watchdog: ChildProcess; closed: Promise<unknown> };
  #transport?: Transport;
  #closing?: Promise<void>;
  #line = "";
  #printed = "";

  constructor(spec: ProgramSpec & { name: string }, host: ServerHost, onBroken: (reason: string) => void) {
    this.#spec = spec;
    this.#host = host;
    this.#onBroken = onBroken;
  }

  /** For one client, in place of any before it. A client whose handshake is refused closes this, and the program stays. */
  transport(): Transport {
    this.#transport = {
      start: async () => {
        if (!this.#running && !this.#closing) await this.#start();
      },
      send: async (message) => void this.#running?.child.stdin.write(serializeMessage(message)),
      close: async () => {},
    };
    return this.#transport;
  }

  async #start(): Promise<void> {
    const { command, args, cwd } = this.#spec;
    const { env } = this.#host;
    const child = spawn(command, args, { cwd, env: { ...env, ...this.#spec.env }, detached: true });
    if (child.pid === undefined) throw new Error(startFailure(this.#spec, (await once(child, "error"))[0]));
    const watchdog = startWatchdog("/bin/sh", ["-c", WATCHDOG, String(child.pid)], env);
    this.#running = { child, group: child.pid, watchdog, closed: once(child, "close") };
    // A broken pipe is ignored: the exit reports the failure.
    child.stdin.on("error", () => {});
    child.stdout.setEncoding("utf8").on("data", (text: string) => this.#read(text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => this.#print(text));
    child.on("exit", (code, signal) => {
      if (!this.#closing) this.exit = signal ? `it was ended by ${signal}` : `it exited with code ${code}`;
      void this.close();
    });
  }

  close(): Promise<void> {
    this.#closing ??= this.#end().then(() => this.#transport?.onclose?.());
    return this.#closing;
  }

  kill(): void {
    this.#signal("SIGKILL");
    this.#running?.watchdog.kill("SIGKILL");
    // The system reuses ids.
    this.#running = undefined;
  }

  async #end(): Promise<void> {
    if (!this.#running) return;
    const { child, closed } = this.#running;
    const closedOr = (ms: number) => Promise.race([closed, sleep(ms, undefined, { ref: false })]);
    child.stdin.end();
    await closedOr(LEAVE_MS);
    this.#signal("SIGTERM");
    await closedOr(GRACE_MS);
    this.kill();
    for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
    await closedOr(GRACE_MS);
    if (this.#printed.trim()) this.log = this.#host.saveLog?.(this.#spec.name, this.#host.clean(this.#printed));
  }

  #signal(signal: NodeJS.Signals): void {
    try {
      if (this.#running) process.kill(-this.#running.group, signal);
    } catch {
      // Nothing is left of the group.
    }
  }

  #read(text: string): void {
    const [rest = "", ...lines] = text.split("\n");
    this.#line += rest;
    for (const next of lines) {
      this.#deliver(this.#line);
      this.#line = next;
    }
    if (this.#line.length <= MAX_MESSAGE_BYTES) return;
    this.#line = "";
    this.#running?.child.stdout.destroy();
    this.#onBroken(TOO_LARGE);
  }

  #deliver(line: string): void {
    let message: JSONRPCMessage | undefined;
    try {
      message = deserializeMessage(line);
    } catch {
      // Many servers print a banner or a log line among their messages.
      this.#print(`${line}\n`);
      message = failureFor(line);
    }
    if (message) this.#transport?.onmessage?.(message);
  }

  #print(text: string): void {
    this.#printed += text;
    // Cleaned first, since half of a secret would no longer be recognised.
    if (this.#printed.length > 2 * MAX_LOG_CHARS) this.#printed = this.#host.clean(this.#printed).slice(-MAX_LOG_CHARS);
  }
}

function startFailure({ command, cwd }: ProgramSpec, error: NodeJS.ErrnoException): string {
  if (!existsSync(cwd)) return `there is no folder ${cwd} to run it in`;
  if (error.code === "EACCES") return `${command} is not an executable file`;
  if (error.code !== "ENOENT") return messageOf(error);
  // What follows a space may be an argument, and so a secret.
  return command.includes(" ")
    ? "its command was not found. Give the program alone as command, and its arguments as args"
    : `${command} was not found. Install it, or give its full path`;
}

/** An answer that breaks the protocol, such as `"result": null`, fails its request, which would otherwise time out. */
function failureFor(line: string): JSONRPCMessage | undefined {
  try {
    const { jsonrpc, id, method } = JSON.parse(line);
    if (!jsonrpc || method !== undefined || typeof id !== "number") return undefined;
    return { jsonrpc: "2.0", id, error: { code: PARSE_ERROR, message: "its answer is not valid MCP" } };
  } catch {
    return undefined;
  }
}
