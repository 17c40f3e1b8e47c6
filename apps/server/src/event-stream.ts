import type { ServerResponse } from "node:http";
import { backpressureOf, jsonLine } from "@pi2/sdk/protocol";

/** Proxies drop a connection that says nothing for a minute. */
const HEARTBEAT_MS = 15_000;

/** Server-sent events. The response begins with the first, so that until then a refusal can have its own status. */
export class EventStream {
  readonly drained: () => Promise<void> | undefined;
  readonly #response: ServerResponse;
  readonly #heartbeat = setInterval(() => this.#write(":\n\n"), HEARTBEAT_MS);

  constructor(response: ServerResponse) {
    this.#response = response;
    this.drained = backpressureOf(response);
  }

  get begun(): boolean {
    return this.#response.headersSent;
  }

  send = <Event extends { type: string }>(event: Event, id?: number): void =>
    this.#write(`${id === undefined ? "" : `id: ${id}\n`}event: ${event.type}\ndata: ${jsonLine(event)}\n`);

  /** Begins the response, when there is no event to do it. */
  begin(): void {
    if (!this.begun) this.#write(":\n\n");
  }

  end(): void {
    clearInterval(this.#heartbeat);
    if (this.begun) this.#response.end();
  }

  #write(text: string): void {
    if (!this.begun)
      this.#response.writeHead(200, { "Content-Type": "text/event-stream; charset=utf-8", "X-Accel-Buffering": "no" });
    this.#response.write(text);
  }
}
