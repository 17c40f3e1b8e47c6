import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { SessionError } from "./format.ts";
import { tryLock } from "./lock.ts";
import type { Source, Storage } from "./storage.ts";

const lockOf = (path: string) => `${path}.lock`;
export const childrenOf = (path: string) => `${path}.agents`;

export class SessionBusy extends SessionError {
  readonly pid: number;

  constructor(path: string, pid: number) {
    super(`${path} is open in another pi2 (process ${pid}). Quit that one; if it has gone, delete ${lockOf(path)}.`);
    this.pid = pid;
  }
}

/** Returns the function that unlocks. */
export function lockSession(path: string): () => void {
  const lock = tryLock(lockOf(path));
  if ("heldBy" in lock) throw new SessionBusy(path, lock.heldBy);
  return lock.release;
}

/** Opens the file as it is now for reading, without locking it. */
export function openSource(path: string): Source & { close(): void } {
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  const stats = fs.fstatSync(descriptor);
  const size = stats.isFile() ? stats.size : 0;
  return { size, read: (...range) => readAt(descriptor, size, ...range), close: () => fs.closeSync(descriptor) };
}

/** A private file, locked while it is open. Writes are synchronous, so an entry is stored before its side effects. */
export class FileStorage implements Storage {
  readonly path: string;
  size = 0;
  #descriptor?: number;
  #unlock?: () => void;
  #isNew = false;
  /** A failed write has left bytes beyond `size`. */
  #torn = false;

  constructor(path: string) {
    this.path = path;
  }

  /** Opens the file that is there. */
  resume(): void {
    this.#unlock = lockSession(this.path);
    this.#descriptor = fs.openSync(this.path, fs.constants.O_RDWR | fs.constants.O_APPEND);
    this.size = fs.fstatSync(this.#descriptor).size;
  }

  begin(texts: Iterable<string | Buffer>): void {
    const draft = `${this.path}.part`;
    try {
      this.#unlock = lockSession(this.path);
      // Two processes can choose the same id, and a killed one can have left its draft under it.
      if (fs.existsSync(this.path)) throw new SessionError(`Another pi2 has started ${this.path} in the meantime.`);
      fs.rmSync(draft, { force: true });
      this.#descriptor = fs.openSync(draft, "ax+", 0o600);
      for (const text of texts) this.append(text);
      fs.renameSync(draft, this.path);
      this.#isNew = true;
    } catch (error) {
      if (this.#unlock) orNothing(() => fs.rmSync(draft));
      this.close();
      this.size = 0;
      throw this.#failure(error);
    }
  }

  read(buffer: Buffer, position: number): Buffer {
    return readAt(this.#open(), this.size, buffer, position);
  }

  append(text: string | Buffer): void {
    const bytes = typeof text === "string" ? Buffer.from(text) : text;
    try {
      if (this.#torn) this.truncate(this.size);
      fs.appendFileSync(this.#open(), bytes);
      this.size += bytes.length;
    } catch (error) {
      this.#torn = true;
      orNothing(() => this.truncate(this.size));
      throw this.#failure(error);
    }
  }

  truncate(size: number): void {
    fs.ftruncateSync(this.#open(), size);
    this.size = size;
    this.#torn = false;
  }

  sync(): void {
    if (this.#descriptor === undefined) return;
    try {
      fs.fdatasyncSync(this.#descriptor);
    } catch (error) {
      throw this.#failure(error);
    }
    // A new file's name lives in its folder, which not every file system lets us sync.
    if (this.#isNew) orNothing(() => syncFolder(dirname(this.path)));
    this.#isNew = false;
  }

  close(): void {
    if (this.#descriptor !== undefined) fs.closeSync(this.#descriptor);
    this.#unlock?.();
    this.#descriptor = this.#unlock = undefined;
  }

  child(name: string): Storage {
    return new FileStorage(join(childrenOf(this.path), name));
  }

  #open(): number {
    if (this.#descriptor === undefined) throw new SessionError(`The session ${this.path} has been closed.`);
    return this.#descriptor;
  }

  #failure(error: unknown): SessionError {
    if (error instanceof SessionError) return error;
    return new SessionError(
      `Cannot save the session to ${this.path}: ${messageOf(error)}. What was saved before is intact. ` +
        "Make room, or set sessionDir to a folder that you can write.",
    );
  }
}

function readAt(descriptor: number, size: number, buffer: Buffer, position: number): Buffer {
  const wanted = Math.min(buffer.length, size - position);
  let filled = 0;
  for (let count = 1; count > 0 && filled < wanted; filled += count) {
    count = fs.readSync(descriptor, buffer, filled, wanted - filled, position + filled);
  }
  return buffer.subarray(0, filled);
}

function syncFolder(folder: string): void {
  const descriptor = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
