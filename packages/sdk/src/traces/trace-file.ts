import { closeSync, constants, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { isJsonObject } from "@pi2/ai";
import { TRACE_VERSION, type TraceLine } from "./format.ts";

const WINDOW_BYTES = 4 * 1024 * 1024;
/** Longer than any line that is written. */
const MARGIN_BYTES = 128 * 1024;

/** A line that has the text searched for. It has no `line` if it is damaged, or of a newer version. */
export interface Found {
  at: number;
  bytes: number;
  line?: TraceLine;
  newer?: true;
}

/** A day's traces, searched as bytes a window at a time, so that a file of any size takes the same memory. */
export class TraceFile {
  readonly #descriptor: number;
  readonly #size: number;
  readonly #buffer = Buffer.allocUnsafe(WINDOW_BYTES + 2 * MARGIN_BYTES);

  constructor(path: string, { writable = false } = {}) {
    const { O_RDONLY, O_RDWR, O_NOFOLLOW, O_NONBLOCK } = constants;
    this.#descriptor = openSync(path, (writable ? O_RDWR | O_NOFOLLOW : O_RDONLY) | O_NONBLOCK);
    const stats = fstatSync(this.#descriptor);
    this.#size = stats.isFile() ? stats.size : 0;
  }

  *forwards(text: string, from: number): Generator<Found> {
    for (let start = from; start < this.#size; start += WINDOW_BYTES) yield* this.#within(text, start);
  }

  *backwards(text: string): Generator<Found> {
    for (let start = this.#size - (this.#size % WINDOW_BYTES); start >= 0; start -= WINDOW_BYTES)
      yield* this.#within(text, start).reverse();
  }

  /** In place, and padded with spaces, since other processes may be appending. */
  overwrite({ at, bytes }: Found, text: string): void {
    const padded = Buffer.alloc(bytes, " ");
    padded.write(text);
    writeSync(this.#descriptor, padded, 0, bytes, at);
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  /** The lines that begin in one window. */
  #within(text: string, start: number): Found[] {
    const base = Math.max(0, start - MARGIN_BYTES);
    const bytes = this.#buffer.subarray(0, readSync(this.#descriptor, this.#buffer, 0, this.#buffer.length, base));
    const found: Found[] = [];
    for (let hit = bytes.indexOf(text); hit >= 0; ) {
      const from = bytes.lastIndexOf("\n", hit) + 1;
      const newline = bytes.indexOf("\n", hit);
      const to = newline < 0 ? bytes.length : newline;
      const at = base + from;
      if (at >= start && at < start + WINDOW_BYTES)
        found.push({ at, bytes: to - from, ...parse(bytes.toString("utf8", from, to)) });
      hit = bytes.indexOf(text, to);
    }
    return found;
  }
}

function parse(text: string): Pick<Found, "line" | "newer"> {
  try {
    // `trim` also takes a BOM.
    const line: TraceLine = JSON.parse(text.trim());
    if (line.version > TRACE_VERSION) return { newer: true };
    const { time, name, trace_id, span_id, session_id, duration_ms = 0, error = "", attributes } = line;
    const texts = [time, name, trace_id, span_id, session_id, error].every((field) => typeof field === "string");
    return texts && Date.parse(time) > 0 && Number.isFinite(duration_ms) && isJsonObject(attributes) ? { line } : {};
  } catch {
    return {};
  }
}
