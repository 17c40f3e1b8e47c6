import { orNothing } from "@pi2/ai/internal";
import { countNewlines, formatSize } from "../text/amounts.ts";
import { firstBytes, lastBytes, sliceChars } from "../text/clip.ts";
import type { Redactor } from "../text/redactor.ts";
import { CommandLog, MAX_LOG_BYTES } from "./command-log.ts";

/** Keeps output whole while it fits. Past that it keeps the two ends, and starts a log. */
export class HeadAndTail {
  readonly #limit: number;
  readonly #logs: string | { path?: string };
  #head: string | undefined;
  #tail = "";
  #bytes = 0;
  #log: CommandLog | undefined;

  /** `logs` is the cache folder, or else names the log that the caller keeps itself. */
  constructor(limit: number, logs: string | { path?: string }) {
    this.#limit = limit;
    this.#logs = logs;
  }

  push(text: string): void {
    this.#bytes += Buffer.byteLength(text);
    this.#tail += text;
    this.#log?.write(text);
    if (this.#bytes <= this.#limit) return;
    if (this.#head === undefined) {
      // The end gets the larger share, since that is where failures are summed up.
      const head = firstBytes(this.#tail, Math.floor(this.#limit / 3));
      this.#head = head.slice(0, head.lastIndexOf("\n") + 1) || head;
      const logs = this.#logs;
      if (typeof logs === "string") this.#log = orNothing(() => new CommandLog(logs, "start"));
      this.#log?.write(this.#tail);
    }
    const { length } = this.#tail;
    if (length > 2 * this.#limit) this.#tail = sliceChars(this.#tail, length - this.#limit, length);
  }

  /** Whether it has had to leave something out. */
  get isCut(): boolean {
    return this.#head !== undefined;
  }

  /** For secrets that have been found since the text was pushed. */
  maskAgain(redactor: Redactor): void {
    this.#head &&= redactor.redact(this.#head);
    this.#tail = redactor.redact(this.#tail);
    this.#log?.maskAgain(redactor);
  }

  end(): string {
    const head = this.#head;
    if (head === undefined) return this.#tail;
    this.#log?.seal();
    const end = lastBytes(this.#tail, this.#limit - Buffer.byteLength(head));
    const lineStart = end.indexOf("\n") + 1;
    const tail = lineStart < end.length / 4 ? end.slice(lineStart) : end;
    const omitted = formatSize(this.#bytes - Buffer.byteLength(head + tail));
    const where =
      typeof this.#logs === "string"
        ? `, from line ${countNewlines(head) + 1}. ${this.#howToGetIt(this.#logs)}`
        : this.#logs.path
          ? `. Use read_file or grep on the log: ${this.#logs.path}`
          : ".";
    const note = `[${omitted} left out${where}]`;
    return `${head}${head.endsWith("\n") ? "" : "\n"}${note}\n${tail}`;
  }

  #howToGetIt(cacheDir: string): string {
    if (this.#log?.complete) return `Use read_file or grep on the whole output: ${this.#log.path}`;
    const rerun = "run it again through a filter";
    if (!this.#log) return `No log could be saved in ${cacheDir}, so to see it, ${rerun}.`;
    return `For more than the first ${formatSize(MAX_LOG_BYTES)}, ${rerun}. Those are in ${this.#log.path}`;
  }
}
