import type { ServerResponse } from "node:http";
import { jsonLine } from "@pi2/sdk/protocol";

/** Proxies drop a connection that says nothing for a minute. */
const HEARTBEAT_MS = 15_000;

/** Server-sent events. The response begins with the first, so that until then a refusal can have its own status. */
export class EventStream {
  readonly #response: ServerResponse;
  readonly #heartbeat = setInterval(() => this.#write(":\n\n"), HEARTBEAT_MS);
  #behind?: Promise<void>;

  constructor(response: ServerResponse) {
    this.#response = response;
  }

  get begun(): boolean {
    return this.#response.headersSent;
  }

  send(name: string, data: object): void {
    this.#write(`event: ${name}\ndata: ${jsonLine(data)}\n`);
  }

  /** A promise while the reader is behind. */
  drained(): Promise<void> | undefined {
    const response = this.#response;
    if (!response.writableNeedDrain) return undefined;
    this.#behind ??= new Promise((resolve) => {
      const caughtUp = () => {
        response.off("drain", caughtUp).off("close", caughtUp);
        this.#behind = undefined;
        resolve();
      };
      response.on("drain", caughtUp).on("close", caughtUp);
    });
    return this.#behind;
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
