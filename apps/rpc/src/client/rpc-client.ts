import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { EventEmitter, on } from "node:events";
import type { ReadyEvent, RequestName, RpcAnswer, RpcEvent, RpcRequest } from "@pi2/sdk";
import { isTooDeep, jsonLine, PROTOCOL } from "@pi2/sdk/protocol";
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

/** pi2 refused a request, or is not running. */
export class RpcError extends Error {
  override readonly name = "RpcError";
}

const STDERR_KEPT_CHARS = 2000;

/** A `pi2 --rpc` process. */
export class RpcClient {
  /** Resolves to the exit code once the process has ended, or to null if a signal ended it. */
  readonly exited: Promise<number | null>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #events = new EventEmitter<{ event: [RpcEvent] }>().setMaxListeners(0);
  readonly #pending = new Map<unknown, (answer: RpcEvent | RpcError) => void>();
  #ready?: ReadyEvent;
  #gone?: RpcError;
  #requests = 0;

  /** Resolves once pi2 is ready, and rejects with its own words if it cannot start. */
  static async start({ command = ["pi2"], args = [], cwd, env, onEvent }: RpcClientOptions = {}): Promise<RpcClient> {
    const [program, ...first] = command;
    const client = new RpcClient(spawn(program, [...first, "--rpc", ...args], { cwd, env }));
    if (onEvent) client.on(onEvent);
    await new Promise<void>((resolve) => {
      client.on(({ type }) => type === "ready" && resolve());
      client.exited.then(() => resolve());
    });
    if (client.ready.protocol === PROTOCOL) return client;
    await client.close();
    throw new RpcError(`This pi2 speaks protocol ${client.ready.protocol}, and this client ${PROTOCOL}.`);
  }

  private constructor(child: ChildProcessWithoutNullStreams) {
    this.#child = child;
    let lastWords = "";
    const say = (text: string) => {
      lastWords = (lastWords + text).slice(-STDERR_KEPT_CHARS);
    };
    child.stderr.setEncoding("utf8").on("data", say);
    child.on("error", ({ message }) => say(message));
    // Its exit says all that a broken pipe would.
    child.stdin.on("error", () => {});
    const closed = new Promise<number | null>((resolve) => child.on("close", resolve));
    const read = this.#read().catch(() => {
      say("It wrote a line that is not an event.");
      child.kill();
    });
    this.exited = Promise.all([closed, read]).then(([code]) => {
      this.#gone = new RpcError(`pi2 is not running (${child.signalCode ?? `exit code ${code}`}). ${lastWords}`.trim());
      for (const settle of this.#pending.values()) settle(this.#gone);
      return code;
    });
  }

  get ready(): ReadyEvent {
    if (!this.#ready) throw this.#gone;
    return this.#ready;
  }

  /** Listens to every event, answers included. Returns the function that stops listening. */
  on(listener: (event: RpcEvent) => unknown): () => void {
    // As on the session's own bus, a listener that throws harms nobody.
    const guarded = (event: RpcEvent) => void (async () => listener(event))().catch(() => {});
    this.#events.on("event", guarded);
    return () => this.#events.off("event", guarded);
  }

  /** Resolves to the answer. An `error` for an answer rejects, as an `RpcError`. */
  async request<Name extends RequestName>(request: RpcRequest<Name> & { type: Name }): Promise<RpcAnswer<Name>> {
    if (this.#gone) throw this.#gone;
    const id = ++this.#requests;
    const line = jsonLine({ ...request, id });
    // pi2 would skip it without reading its id.
    if (Buffer.byteLength(line) > MAX_LINE_BYTES) throw new RpcError(TOO_LONG_MESSAGE);
    if (isTooDeep(line)) throw new RpcError(TOO_DEEP_MESSAGE);
    const answer = await new Promise<RpcEvent | RpcError>((resolve) => {
      this.#pending.set(id, resolve);
      this.#child.stdin.write(line);
    });
    this.#pending.delete(id);
    if (answer instanceof RpcError) throw answer;
    if (answer.type === "error") throw new RpcError(answer.message);
    return answer as RpcAnswer<Name>;
  }

  /** Runs a turn, and yields every event until its `turn_complete`. Leaving the loop early aborts it. */
  async *prompt(text: string, images?: RpcRequest<"prompt">["images"]): AsyncGenerator<RpcEvent> {
    const own = new EventEmitter();
    const events = on(own, "event", { close: ["end"] });
    const stopListening = this.on((event) => own.emit("event", event));
    let running = true;
    const answered = this.request({ type: "prompt", text, images }).finally(() => {
      running = false;
      stopListening();
      own.emit("end");
    });
    // Its failure is thrown below, once the events before it are out.
    answered.catch(() => {});
    try {
      for await (const [event] of events) yield event;
    } finally {
      if (running) await this.request({ type: "abort" });
      await answered;
    }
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

  async #read(): Promise<void> {
    for await (const line of readLines(this.#child.stdout, Number.POSITIVE_INFINITY)) {
      const event: RpcEvent = JSON.parse(String(line));
      if (event.type === "ready") this.#ready = event;
      this.#events.emit("event", event);
      this.#pending.get(event.request_id)?.(event);
    }
  }
}
