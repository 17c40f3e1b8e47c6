import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { type LineTransport, RpcConnection, RpcError } from "@pi2/client";
import type { RpcEvent } from "@pi2/sdk";
import { isTooDeep } from "@pi2/sdk/protocol";
import { MAX_LINE_BYTES, readLines, TOO_DEEP_MESSAGE, TOO_LONG_MESSAGE } from "../read-lines.ts";

export interface RpcClientOptions {
  /** The program and its first arguments. By default, `["pi2"]`. */
  command?: readonly [string, ...string[]];
  /** Flags, such as `["--mode", "auto"]`. */
  args?: readonly string[];
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Like `client.on`, but also hears `ready`, and the notices that come with it. */
  onEvent?(event: RpcEvent): void;
}

const STDERR_KEPT_CHARS = 2000;

/** A `pi2 --rpc` process. */
export class RpcClient extends RpcConnection {
  /** Resolves to the exit code once the process has ended, or to null if a signal ended it. */
  readonly exited: Promise<number | null>;
  readonly #child: ChildProcessWithoutNullStreams;

  /** Resolves once pi2 is ready, and rejects with its own words if it cannot start. */
  static async start({ command = ["pi2"], args = [], cwd, env, onEvent }: RpcClientOptions = {}): Promise<RpcClient> {
    const [program, ...first] = command;
    const client = new RpcClient(spawn(program, [...first, "--rpc", ...args], { cwd, env }));
    if (onEvent) client.on(onEvent);
    await client.connected().catch(async (error) => {
      await client.close();
      throw error;
    });
    return client;
  }

  private constructor(child: ChildProcessWithoutNullStreams) {
    const exitCode = new Promise<number | null>((resolve) => child.on("close", resolve));
    super(transportOf(child, exitCode));
    this.#child = child;
    this.exited = this.closed.then(() => {
      // It is still running only if it wrote something that is not an event.
      child.kill();
      return exitCode;
    });
  }

  /** Ends the input: pi2 finishes the requests that it has, with a no to any question. Resolves to the exit code. */
  close(): Promise<number | null> {
    this.#child.stdin.end();
    return this.exited;
  }

  /** Aborts what is running, and ends pi2. Resolves to the exit code. */
  kill(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    this.#child.kill(signal);
    return this.exited;
  }
}

function transportOf(child: ChildProcessWithoutNullStreams, exitCode: Promise<number | null>): LineTransport {
  let stderr = "";
  const keep = (text: string) => {
    stderr = (stderr + text).slice(-STDERR_KEPT_CHARS);
  };
  child.stderr.setEncoding("utf8").on("data", keep);
  child.on("error", ({ message }) => keep(message));
  // Its exit says all that a broken pipe would.
  child.stdin.on("error", () => {});

  async function* lines(): AsyncGenerator<string> {
    for await (const line of readLines(child.stdout, Number.POSITIVE_INFINITY)) yield String(line);
    const code = await exitCode;
    throw new RpcError(`pi2 is not running (${child.signalCode ?? `exit code ${code}`}). ${stderr}`.trim());
  }
  return {
    lines: lines(),
    send(line) {
      // pi2 would skip it without reading its id.
      if (Buffer.byteLength(line) > MAX_LINE_BYTES) throw new RpcError(TOO_LONG_MESSAGE);
      if (isTooDeep(line)) throw new RpcError(TOO_DEEP_MESSAGE);
      child.stdin.write(`${line}\n`);
    },
  };
}
