import type { Readable } from "node:stream";

/** Shorter than a frame of any front end. */
const BATCH_MS = 20;
const BATCH_BYTES = 64 * 1024;

/**
 * Reads a stream in batches. A fast model sends hundreds of tiny chunks a second, and handling each by itself takes
 * most of a turn's processor time. A chunk that follows a pause is not delayed, and neither is the end.
 */
export class Batches {
  readonly #stream: Readable;
  readonly #stopWatching: () => void;
  #chunks: Buffer[] = [];
  #bytes = 0;
  #ended?: { error?: Error | null };
  #takenAt = Number.NEGATIVE_INFINITY;
  #wake?: () => void;
  #timer?: NodeJS.Timeout;

  constructor(stream: Readable) {
    this.#stream = stream.on("data", this.#add);
    this.#stopWatching = process.getBuiltinModule("node:stream").finished(stream, (error) => {
      this.#ended = { error };
      this.#wake?.();
    });
  }

  /** Undefined at the end. If the stream broke, it rejects once all that came before has been taken. */
  async next(): Promise<Buffer | undefined> {
    if (!this.#ended && this.#bytes < BATCH_BYTES) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        if (this.#bytes > 0) this.#wakeWhenDue();
      });
    }
    clearTimeout(this.#timer);
    this.#wake = this.#timer = undefined;
    if (this.#bytes === 0) {
      if (this.#ended?.error) throw this.#ended.error;
      return undefined;
    }
    const batch = this.#chunks.length === 1 ? this.#chunks[0] : Buffer.concat(this.#chunks);
    this.#takenAt = performance.now();
    this.#chunks = [];
    this.#bytes = 0;
    this.#stream.resume();
    return batch;
  }

  /** Lets go of the stream, and leaves it open. */
  release(): void {
    this.#stream.off("data", this.#add);
    this.#stopWatching();
  }

  readonly #add = (chunk: Buffer) => {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes >= BATCH_BYTES) {
      this.#stream.pause();
      this.#wake?.();
    } else if (this.#chunks.length === 1) this.#wakeWhenDue();
  };

  #wakeWhenDue(): void {
    if (!this.#wake) return;
    const ms = this.#takenAt + BATCH_MS - performance.now();
    if (ms > 0) this.#timer = setTimeout(this.#wake, ms);
    else this.#wake();
  }
}
