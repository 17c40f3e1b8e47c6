// Runs outside the sandbox on a tree that a model may have written, so nothing here reads through a link.
import * as fs from "node:fs";
import { copyFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { realPath, statOf } from "../disk.ts";
import { pacer } from "../pacer.ts";
import { isWithin, type Roots } from "./paths.ts";
import { relocateFile } from "./relocate.ts";
import { wantedIn } from "./selection.ts";

export interface Size {
  bytes: number;
  files: number;
}

export interface LeftOut {
  path: string;
  reason: string;
}

interface Entry {
  path: string;
  kind: "folder" | "file" | "link";
  mode: number;
  size: number;
  mtimeMs: number;
}

/** A smaller file is copied faster than a thread can be asked to do it. */
const LARGE_FILE = 1024 * 1024;
const HAS_PROC = fs.existsSync("/proc/self/fd");

export const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

export class Copier {
  readonly leftOut: LeftOut[] = [];
  readonly #roots: Roots;
  readonly #signal?: AbortSignal;
  /** No copy is dated later, so that a build tool takes every checked-out file for newer than what was built from it. */
  readonly #latestMs: number;
  readonly #pause = pacer();
  readonly #asItIs: boolean;

  /** `asItIs` is for source files: their text is not rewritten, and they are dated now, as git would. */
  constructor(roots: Roots, signal?: AbortSignal, { asItIs = false } = {}) {
    this.#asItIs = asItIs;
    this.#roots = roots;
    this.#signal = signal;
    // The clone wrote this before any file. Some file systems round times to two seconds.
    this.#latestMs = (statOf(join(roots.target, ".git/config"))?.mtimeMs ?? Date.now()) - 2000;
  }

  /** What there is to copy at `start`, each folder before its contents, or undefined if that exceeds `limit`. */
  async survey(start: string, limit: Size): Promise<(Size & { entries: Entry[] }) | undefined> {
    const entries: Entry[] = [];
    const queue = [start];
    let bytes = 0;
    for (const path of queue) {
      await this.#attempt(path, () => {
        const from = join(this.#roots.source, path);
        const stats = fs.lstatSync(from);
        const kind = stats.isDirectory() ? "folder" : stats.isFile() ? "file" : stats.isSymbolicLink() && "link";
        const names = kind === "folder" ? wantedIn(this.#roots.source, path, fs.readdirSync(from)) : [];
        if (!kind || !names) return;
        entries.push({ path, kind, mode: stats.mode, size: stats.size, mtimeMs: stats.mtimeMs });
        bytes += stats.size;
        for (const name of names) queue.push(`${path}/${name}`);
      });
      if (bytes > limit.bytes || entries.length > limit.files) return undefined;
    }
    return { entries, bytes, files: entries.length };
  }

  async copy(entries: readonly Entry[]): Promise<void> {
    for (const entry of entries) {
      await this.#attempt(entry.path, () => {
        if (entry.kind === "file") return this.#copyFile(entry);
        if (entry.kind === "link") return this.#copyLink(entry.path);
        fs.mkdirSync(join(this.#roots.target, entry.path), { recursive: true, mode: entry.mode | 0o700 });
      });
    }
  }

  async #copyFile({ path, size, mtimeMs }: Entry): Promise<void> {
    const [from, to] = [join(this.#roots.source, path), join(this.#roots.target, path)];
    const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK, COPYFILE_FICLONE, COPYFILE_EXCL } = fs.constants;
    const file = fs.openSync(from, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    try {
      // A job that is still running may have put a link or a pipe on the way since the survey.
      const opened = HAS_PROC ? `/proc/self/fd/${file}` : from;
      if (!fs.fstatSync(file).isFile() || (HAS_PROC ? fs.readlinkSync(opened) : realPath(from)) !== from) return;
      await (size < LARGE_FILE ? fs.copyFileSync : copyFile)(opened, to, COPYFILE_FICLONE | COPYFILE_EXCL);
    } finally {
      fs.closeSync(file);
    }
    if (this.#asItIs) return;
    relocateFile(path, this.#roots);
    const seconds = Math.max(0, Math.min(mtimeMs, this.#latestMs)) / 1000;
    fs.utimesSync(to, seconds, seconds);
  }

  #copyLink(path: string): void {
    const { source, target } = this.#roots;
    const [from, to] = [join(source, path), join(target, path)];
    const destination = resolve(dirname(from), fs.readlinkSync(from));
    const inside = this.#roots.counterpart(destination);
    if (inside) fs.symlinkSync(relative(dirname(to), inside) || ".", to);
    else if (!isWithin(realPath(destination), source)) fs.symlinkSync(destination, to);
    else this.leftOut.push({ path, reason: "it is a link to a folder that holds the original" });
  }

  /** Runs one step, and lets other work run now and then. The user's files may change meanwhile. */
  async #attempt(path: string, step: () => void | Promise<void>): Promise<void> {
    await this.#pause();
    this.#signal?.throwIfAborted();
    try {
      await step();
    } catch (error) {
      const code = codeOf(error) ?? "";
      if (/^(EACCES|EPERM)$/.test(code)) this.leftOut.push({ path, reason: "it cannot be read" });
      else if (!/^(ENOENT|ENOTDIR|ELOOP)$/.test(code)) throw error;
    }
  }
}
