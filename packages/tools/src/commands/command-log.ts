import { createHash, randomUUID } from "node:crypto";
import { closeSync, ftruncateSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { formatSize } from "../text/amounts.ts";
import { firstBytes } from "../text/clip.ts";
import type { Redactor } from "../text/redactor.ts";

export const MAX_LOG_BYTES = 10 * 1024 * 1024;
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

/** A private, capped file of a command's output. */
export class CommandLog {
  path: string;
  /** Whether it holds everything that it was given. */
  complete = true;
  readonly #fd: number;
  readonly #keep: "start" | "end";
  #digest = createHash("sha256");
  #room = MAX_LOG_BYTES;

  /** `keep` says which part matters once it is full: for a server, that is the latest output. */
  constructor(cacheDir: string, keep: "start" | "end") {
    const folder = join(cacheDir, "output");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.path = join(folder, `${randomUUID().slice(0, 13)}.log`);
    this.#fd = openSync(this.path, "ax", 0o600);
    this.#keep = keep;
    prune(folder).catch(() => {});
  }

  write(text: string): void {
    const size = Buffer.byteLength(text);
    if (size <= this.#room) {
      this.#room -= size;
      this.#append(text);
    } else if (this.#keep === "end") {
      orNothing(() => ftruncateSync(this.#fd));
      this.#room = MAX_LOG_BYTES - size;
      this.#append(`[The log reached ${formatSize(MAX_LOG_BYTES)}, and earlier output was dropped.]\n${text}`);
    } else if (this.complete) {
      this.#append(firstBytes(text, this.#room));
      this.#room = 0;
      this.complete = false;
    }
  }

  /** For secrets that have been found since it was written. */
  maskAgain(redactor: Redactor): void {
    const text = orNothing(() => readFileSync(this.path, "utf8")) ?? "";
    const masked = redactor.redact(text);
    if (masked === text) return;
    // By its name, since it may be closed. Later writes still go to its end.
    orNothing(() => writeFileSync(this.path, masked));
    this.#digest = createHash("sha256").update(masked);
  }

  close(): void {
    closeSync(this.#fd);
  }

  /** Closes it under a name made from its content, so that equal output is an equal result for the repeat guard. */
  seal(): void {
    this.close();
    const path = join(dirname(this.path), `${this.#digest.digest("hex").slice(0, 13)}.log`);
    orNothing(() => {
      renameSync(this.path, path);
      this.path = path;
    });
  }

  /** Synchronous, so that a slow disk slows the command and does not fill our memory. */
  #append(text: string): void {
    try {
      writeFileSync(this.#fd, text);
      this.#digest.update(text);
    } catch {
      // On a full disk the log is lost, and the command continues.
      this.complete = false;
    }
  }
}

async function prune(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    // A log that is being written may be renamed under us.
    const stats = name.endsWith(".log") && (await stat(path).catch(() => undefined));
    if (stats && stats.mtimeMs < Date.now() - KEPT_MS) await rm(path, { force: true });
  }
}
