import type { Writable } from "node:stream";
import { backpressureOf, jsonLine } from "@pi2/sdk/protocol";

const BATCH_CHARS = 64 * 1024;

/** Writes messages as JSON lines, those of one tick together, and tells when the reader is behind. */
export class LineWriter {
  readonly drained: () => Promise<void> | undefined;
  readonly #stream: Writable;
  #batch = "";
  #ended = false;
  #written: Promise<unknown> = Promise.resolve();

  constructor(stream: Writable) {
    // Whoever owns the stream decides what a reader that has gone means.
    this.#stream = stream.on("error", () => {});
    this.drained = backpressureOf(stream);
  }

  /** About how many bytes the reader has yet to take. */
  get backlog(): number {
    return this.#stream.writableLength;
  }

  send(message: object): void {
    if (this.#ended) return;
    if (!this.#batch) setImmediate(() => this.#flush());
    this.#batch += jsonLine(message);
    if (this.#batch.length >= BATCH_CHARS) this.#flush();
  }

  /** Nothing is sent after this. Resolves once the stream has taken every line, or failed. */
  async end(): Promise<void> {
    this.#ended = true;
    this.#flush();
    await this.#written;
  }

  #flush(): void {
    const text = this.#batch;
    this.#batch = "";
    if (text && this.#stream.writable) this.#written = new Promise((resolve) => this.#stream.write(text, resolve));
  }
}
