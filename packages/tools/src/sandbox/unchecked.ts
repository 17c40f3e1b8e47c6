// A note on disk that commands have run since the repositories were last checked. If we are killed, the next pi2 checks.
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";

export interface Unchecked {
  roots: string[];
  writable: string[];
  guarded: string[];
  /** The hashes of the settings and hooks that are the user's. */
  known: string[];
  from: number;
}

/** How often the note is touched. Its mtime marks when commands last ran, so later changes count as the user's. */
const BEAT_MS = 1000;
const NAME = /^unchecked-(\d+)-/;

export class UncheckedNote {
  readonly #path: string;
  #beat: NodeJS.Timeout | undefined;

  constructor(folder: string) {
    this.#path = join(folder, `unchecked-${process.pid}-${randomUUID()}`);
  }

  get exists(): boolean {
    return this.#beat !== undefined;
  }

  write(unchecked: Unchecked): void {
    orNothing(() => writeFileSync(this.#path, JSON.stringify(unchecked)));
    const touch = () => orNothing(() => utimesSync(this.#path, new Date(), new Date()));
    this.#beat ??= setInterval(touch, BEAT_MS).unref();
  }

  remove(): void {
    clearInterval(this.#beat);
    if (this.#beat) orNothing(() => rmSync(this.#path));
    this.#beat = undefined;
  }
}

/** Calls `check` for each note that a pi2 which has ended left about `root`, and removes the note. */
export function forEachLeft(folder: string, root: string, check: (left: Unchecked & { to: number }) => void): void {
  for (const name of orNothing(() => readdirSync(folder)) ?? []) {
    const pid = Number(NAME.exec(name)?.[1]);
    if (!pid || orNothing(() => process.kill(pid, 0))) continue;
    const path = join(folder, name);
    const left = orNothing((): Unchecked & { to: number } => ({
      ...JSON.parse(readFileSync(path, "utf8")),
      to: statSync(path).mtimeMs + 3 * BEAT_MS,
    }));
    if (left && !left.roots.includes(root)) continue;
    if (left) check(left);
    rmSync(path, { force: true });
  }
}
