import { appendFileSync, closeSync, constants, fchmodSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { isJsonObject, type Json } from "@pi2/ai";
import type { Setup } from "../setup/setup.ts";
import { errorFolder, type TraceLine, traceFolder } from "./format.ts";

const MAX_TEXT = 2000;
/** As JSON. Many short texts can make a long value too. */
const MAX_VALUE = 8000;

/** Where a session's traces and errors go. It never throws: a turn matters more than its trace. */
export class TraceLog {
  readonly #setup: Setup;
  readonly #notify: (message: string) => void;
  readonly #failing = new Set<string>();

  constructor(setup: Setup, notify: (message: string) => void) {
    this.#setup = setup;
    this.#notify = notify;
  }

  write(day: string, line: TraceLine): void {
    const attributes = Object.entries(line.attributes).map(([name, value]) => [name, this.#attribute(value)]);
    const safe = { name: this.#text(line.name), error: line.error && this.#text(line.error) };
    const text = `${JSON.stringify({ ...line, ...safe, attributes: Object.fromEntries(attributes) })}\n`;
    this.#append(join(traceFolder(this.#setup), `${day}.jsonl`), text, "set trace.dir to a folder that you can write");
    if (line.status === "error")
      this.#append(join(errorFolder(this.#setup), `errors-${day}.jsonl`), text, "check who may write there");
  }

  #attribute(value: Json | undefined): Json | undefined {
    const safe = this.#value(value);
    const json = JSON.stringify(safe) ?? "";
    return json.length > MAX_VALUE ? this.#text(json) : safe;
  }

  #value(value: Json | undefined): Json | undefined {
    if (typeof value === "string") return this.#text(value);
    if (Array.isArray(value)) return value.map((item) => this.#value(item) ?? null);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.#text(key), this.#value(item)]));
  }

  /** Keys are masked first, since half of one would not be recognised. */
  #text(given: string): string {
    const text = this.#setup.redactor.withSecrets().redact(given);
    const cut = text.length - MAX_TEXT;
    return (cut > 0 ? `${text.slice(0, MAX_TEXT)}… [${cut} more characters]` : text).toWellFormed();
  }

  #append(path: string, text: string, fix: string): void {
    try {
      appendLine(path, text);
    } catch (error) {
      if (this.#failing.has(path)) return;
      this.#failing.add(path);
      this.#notify(`Cannot write ${path}: ${messageOf(error)}. The work goes on. Make room, or ${fix}.`);
    }
  }
}

/** One appending write, so that the lines of several processes never mix. Opened anew, since it may have been deleted. */
function appendLine(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const { O_RDWR, O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = constants;
  // The folder may be in the workspace, where the model could leave a link or a pipe under this name.
  const file = openSync(path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.mode & 0o077) fchmodSync(file, 0o600);
    const last = Buffer.from("\n");
    if (stats.size > 0) readSync(file, last, 0, 1, stats.size - 1);
    // Half a line from a full disk must not spoil this one.
    appendFileSync(file, last.toString() === "\n" ? text : `\n${text}`);
  } finally {
    closeSync(file);
  }
}
