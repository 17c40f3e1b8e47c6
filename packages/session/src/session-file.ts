import { appendFileSync, closeSync, fstatSync, ftruncateSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import { type Entry, type Journal, messageOf } from "@pi2/agent-core";
import { type Header, type Line, SessionError } from "./format.ts";

/** A journal in one append-only JSONL file. */
export class SessionFile implements Journal {
  readonly path: string;
  #tip: string | null;
  /** Lines that wait for the first message, so that a session in which nothing was said leaves no file. */
  #held?: string;
  #descriptor?: number;

  /** Starts a file with `header`, or continues one after the entry `tip`. */
  constructor(path: string, from: { header: Header } | { tip: string | null }) {
    this.path = path;
    this.#tip = "tip" in from ? from.tip : null;
    this.#held = "header" in from ? `${JSON.stringify(from.header)}\n` : undefined;
  }

  /** Synchronous, so that no side effect can come before the entry that explains it. */
  append(entry: Entry): void {
    const line: Line = { id: randomId(), parentId: this.#tip, time: new Date().toISOString(), ...entry };
    const text = `${this.#held ?? ""}${JSON.stringify(line)}\n`;
    if (this.#held !== undefined && entry.type !== "message") {
      this.#held = text;
    } else {
      this.#write(text);
      this.#held = undefined;
    }
    this.#tip = line.id;
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #write(text: string): void {
    try {
      this.#descriptor ??= this.#open();
      const { size } = fstatSync(this.#descriptor);
      try {
        appendFileSync(this.#descriptor, text);
      } catch (error) {
        ftruncateSync(this.#descriptor, size);
        throw error;
      }
    } catch (error) {
      throw new SessionError(
        `Cannot save the session to ${this.path}: ${messageOf(error)}. Make room, or set sessionDir to a folder that you can write.`,
      );
    }
  }

  #open(): number {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    const descriptor = openSync(this.path, "a+", 0o600);
    const { size } = fstatSync(descriptor);
    const last = Buffer.from("\n");
    if (size > 0) readSync(descriptor, last, 0, 1, size - 1);
    // A process that was killed in mid-write leaves a torn line, which must not swallow the next one.
    if (last.toString() !== "\n") appendFileSync(descriptor, "\n");
    return descriptor;
  }
}

/** Unique enough within a file or a folder; nothing depends on its being hard to guess. */
export function randomId(): string {
  return Math.random().toString(36).slice(2, 12).padEnd(10, "0");
}
