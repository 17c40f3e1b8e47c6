// Without a sandbox, a command can reach the guard's folder. The running process knows what belongs there.
import { createHash } from "node:crypto";
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, readlinkSync, readSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { orNothing, writeAtomically } from "@pi2/ai/internal";
import { shortList } from "@pi2/ai/text";
import { copy, statOf } from "../disk.ts";
import { GoalError } from "../errors.ts";
import { pacedFlatMap } from "../pacer.ts";
import type { Guard } from "./options.ts";
import { shownPath } from "./protection.ts";
import { type GuardedFile, loadState, originalOf, saveState } from "./state.ts";

const CHUNK = 1024 * 1024;

/** Of a file of any size, or of a link's target. Empty for anything else. */
export function digestOfCopy(path: string): string {
  const stats = statOf(path);
  const hash = createHash("sha256");
  if (stats?.isSymbolicLink()) return `link ${hash.update(readlinkSync(path)).digest("base64url")}`;
  const file = stats?.isFile() ? orNothing(() => openSync(path, "r")) : undefined;
  if (!stats || file === undefined) return "";
  try {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK, stats.size));
    for (let at = 0; at < stats.size; at += CHUNK) hash.update(buffer.subarray(0, readSync(file, buffer)));
    return hash.digest("base64url");
  } finally {
    closeSync(file);
  }
}

/** Makes `from` the original at `index`, and returns its digest. */
export function keepCopy(from: string, folder: string, index: number): string {
  const original = originalOf(folder, index);
  rmSync(original, { recursive: true, force: true });
  copy(from, original);
  return digestOfCopy(original);
}

function stampOf(path: string): string {
  const stats = statOf(path);
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

/** Keeps the guard's state, its copies and its record of installed packages on disk as this process knows them. */
export class Copies {
  readonly #guard: Guard;
  /** How each copy stood when it was last found intact, so that it need not be read again. */
  readonly #stamps = new Map<GuardedFile, string>();
  /** All of its text, since it cannot be made again. */
  #installed?: { path: string; text: string; stamp: string };

  constructor(guard: Guard) {
    this.#guard = guard;
  }

  /** Takes the record of installed packages, as it now is, for the true one. */
  trustInstalledRecord(): void {
    const path = this.#guard.installedRecord;
    const text = path && orNothing(() => readFileSync(path, "utf8"));
    this.#installed = path && text ? { path, text, stamp: stampOf(path) } : undefined;
  }

  /** Resolves to the files whose copies had changed. Rejects if one can be had neither from the tree nor the start. */
  async repair(): Promise<string[]> {
    const { folder, state, isReleased } = this.#guard;
    const damaged = await pacedFlatMap(state.files, (file, index) => (this.#isIntact(file, index) ? [] : [file]));
    if (JSON.stringify(orNothing(() => loadState(folder))) !== JSON.stringify(state)) saveState(folder, state);
    this.#repairInstalledRecord();
    const needed = damaged.filter(({ path }) => !isReleased(path));
    const lost = damaged.length > 0 ? (await this.#copyAgain(damaged)).filter((file) => needed.includes(file)) : [];
    if (lost.length === 0) return needed.map(shownPath);
    throw new GoalError(
      `The guard's copies of these files were changed, and the originals are gone: ${shortList(lost.map(shownPath))}. See that they are as you want them, then resume with --unprotect or start a new goal.`,
    );
  }

  #repairInstalledRecord(): void {
    const record = this.#installed;
    if (!record || stampOf(record.path) === record.stamp) return;
    writeAtomically(record.path, record.text, { flush: true });
    record.stamp = stampOf(record.path);
  }

  #isIntact(file: GuardedFile, index: number): boolean {
    const original = originalOf(this.#guard.folder, index);
    const stamp = stampOf(original);
    if (this.#stamps.get(file) === stamp) return true;
    const digest = digestOfCopy(original);
    file.digest ??= digest;
    if (digest === file.digest) this.#stamps.set(file, stamp);
    return digest === file.digest;
  }

  /** Resolves to those of `files` for which it found no original. */
  async #copyAgain(files: readonly GuardedFile[]): Promise<GuardedFile[]> {
    const { root, folder, state, start } = this.#guard;
    mkdirSync(dirname(originalOf(folder, 0)), { recursive: true, mode: 0o700 });
    const copyFrom = (source: string, wanted: ReadonlySet<GuardedFile>) =>
      pacedFlatMap(state.files, (file, index) => {
        if (!wanted.has(file)) return [];
        const from = join(source, file.path);
        return digestOfCopy(from) === file.digest && keepCopy(from, folder, index) === file.digest ? [] : [file];
      });
    const edited = await copyFrom(root, new Set(files));
    if (edited.length === 0) return [];
    const scratch = mkdtempSync(join(folder, "repair-"));
    try {
      const paths = edited.map(({ path }) => path);
      // The checkpoint may have expired, or lack an ignored file.
      await start.extract(paths, scratch).catch(() => {});
      return await copyFrom(scratch, new Set(edited));
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
}
