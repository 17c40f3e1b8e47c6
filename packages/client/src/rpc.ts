import type { ReadyEvent, RequestName, RpcAnswer, RpcEvent, RpcRequest } from "@pi2/sdk";

const PROTOCOL: ReadyEvent["protocol"] = 1;

/** pi2 refused a request, or is not running. */
export class RpcError extends Error {
  override readonly name = "RpcError";
}

/** Anything that carries lines both ways, such as a process's stdio or a socket. */
export interface LineTransport {
  /** What pi2 writes, a line at a time. If it throws, the requests fail with that message. */
  lines: AsyncIterable<string>;
  /** `line` has no newline. If this throws, so does the request. */
  send(line: string): void;
}

/** The client's side of the RPC protocol. */
export class RpcConnection {
  /** Resolves once the transport has ended, and every open request has been rejected. */
  readonly closed: Promise<void>;
  readonly #transport: LineTransport;
  readonly #listeners = new Set<(event: RpcEvent) => void>();
  readonly #pending = new Map<unknown, (answer: RpcEvent | RpcError) => void>();
  #ready?: ReadyEvent;
  #gone?: RpcError;
  #requests = 0;

  constructor(transport: LineTransport) {
    this.#transport = transport;
    this.closed = this.#read().then(
      () => this.#end("The connection to pi2 has closed."),
      (error: Error) => this.#end(error.message),
    );
  }

  /** Resolves once pi2 is ready. Rejects if the connection ends first, or if pi2 speaks another protocol. */
  async connected(): Promise<void> {
    const heard = new Promise<void>((resolve) => this.on(({ type }) => type === "ready" && resolve()));
    if (!this.#ready) await Promise.race([heard, this.closed]);
    const { protocol } = this.ready;
    if (protocol !== PROTOCOL) throw new RpcError(`This pi2 speaks protocol ${protocol}, and this client ${PROTOCOL}.`);
  }

  get ready(): ReadyEvent {
    if (!this.#ready) throw this.#gone ?? new RpcError("pi2 is not ready yet. Await connected() first.");
    return this.#ready;
  }

  /** Listens to every event, answers included. Returns the function that stops listening. */
  on(listener: (event: RpcEvent) => unknown): () => void {
    // As on the session's own bus, a listener that throws harms nobody.
    const guarded = (event: RpcEvent) => void (async () => listener(event))().catch(() => {});
    this.#listeners.add(guarded);
    return () => this.#listeners.delete(guarded);
  }

  /** Resolves to the answer. An `error` for an answer rejects, as an `RpcError`. */
  async request<Name extends RequestName>(request: RpcRequest<Name> & { type: Name }): Promise<RpcAnswer<Name>> {
    if (this.#gone) throw this.#gone;
    const id = ++this.#requests;
    const answer = await new Promise<RpcEvent | RpcError>((resolve) => {
      this.#pending.set(id, resolve);
      this.#transport.send(JSON.stringify({ ...request, id }));
    }).finally(() => this.#pending.delete(id));
    if (answer instanceof RpcError) throw answer;
    if (answer.type === "error") throw new RpcError(answer.message);
    return answer as RpcAnswer<Name>;
  }

  /** Runs a turn, and yields every event until its `turn_complete`. Leaving the loop early aborts it. */
  async *prompt(text: string, images?: RpcRequest<"prompt">["images"]): AsyncGenerator<RpcEvent> {
    const events: RpcEvent[] = [];
    let wake = () => {};
    const stopListening = this.on((event) => {
      events.push(event);
      wake();
    });
    let running = true;
    const answered = this.request({ type: "prompt", text, images }).finally(() => {
      running = false;
      stopListening();
      wake();
    });
    // Its failure is thrown below, once the events before it are out.
    answered.catch(() => {});
    try {
      while (running || events.length > 0) {
        if (events.length > 0) yield* events.splice(0);
        else
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
      }
    } finally {
      if (running) await this.request({ type: "abort" });
      await answered;
    }
  }

  async #read(): Promise<void> {
    for await (const line of this.#transport.lines) {
      if (!line.trim()) continue;
      const event = parseEvent(line);
      if (event.type === "ready") this.#ready = event;
      for (const listener of [...this.#listeners]) listener(event);
      this.#pending.get(event.request_id)?.(event);
    }
  }

  #end(message: string): void {
    this.#gone = new RpcError(message);
    for (const settle of this.#pending.values()) settle(this.#gone);
  }
}

function parseEvent(line: string): RpcEvent {
  try {
    const event = JSON.parse(line);
    if (typeof event.type === "string") return event;
  } catch {
    // Reported below.
  }
  throw new RpcError("pi2 wrote a line that is not an event.");
}
