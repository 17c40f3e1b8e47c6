import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { orNothing } from "@pi2/ai/internal";
import { contentsOf } from "../folders.ts";
import { SessionError } from "../format.ts";
import { tryLock } from "../lock.ts";
import { folderName } from "../names.ts";
import { writeJson } from "./manifest.ts";

/** Covers all that is in a store: its layout, its manifests and its scans. */
const VERSION = 2;
const LOCK_WAIT_MS = 300_000;
const LONGEST_USE_MS = 600_000;

/** Where things are in one project's store, which its sessions share so that each file is saved once. */
export class Layout {
  readonly store: string;
  readonly git: string;
  /** Large files, and those that were saved without git. */
  readonly copies: string;
  /** A folder of manifests for each session. */
  readonly owners: string;
  /** A folder for each workspace root, with what its last scan found. */
  readonly scans: string;
  /** There while the objects include some that no snapshot needs. */
  readonly garbageMark: string;
  /** About how many bytes the store takes. */
  readonly sizeFile: string;
  readonly #format: string;

  static of(folder: string, project: string): Layout {
    return new Layout(join(folder, folderName(project)));
  }

  constructor(store: string) {
    this.store = store;
    this.git = join(store, "git");
    this.copies = join(store, "copies");
    this.sizeFile = join(store, "size.json");
    this.owners = join(store, "owners");
    this.scans = join(store, "scans");
    this.garbageMark = join(store, "garbage");
    this.#format = join(store, "format.json");
  }

  /** Whether a later release has made it. Then nothing in it is read, changed or removed. */
  get isNewer(): boolean {
    return this.#version > VERSION;
  }

  get #version(): number {
    return orNothing(() => JSON.parse(readFileSync(this.#format, "utf8")).version) ?? 0;
  }

  /** Call, under the lock, before anything is stored. */
  initialise(): void {
    if (this.#version < VERSION) {
      // The snapshots of version 1 are read as they are. Only its scans differ.
      rmSync(this.scans, { recursive: true, force: true });
      writeJson(this.#format, { version: VERSION });
    }
    mkdirSync(this.copies, { recursive: true, mode: 0o700 });
  }

  manifestsOf(owner: string): string {
    return join(this.owners, `of-${encodeURIComponent(owner)}`);
  }

  /** The files of all sessions' manifests. */
  manifests(): string[] {
    return contentsOf(this.owners).flatMap(contentsOf);
  }

  /** Runs `work` while no other session, in any process, uses the store. */
  async locked<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const folder = `${this.store}.lock`;
    for (const deadline = Date.now() + LOCK_WAIT_MS; ; await sleep(10 + Math.random() * 40)) {
      const lock = tryLock(folder, LONGEST_USE_MS);
      if ("release" in lock) {
        try {
          if (this.isNewer) throw new SessionError(`A newer pi2 made the checkpoints in ${this.store}. Update pi2.`);
          return await work();
        } finally {
          lock.release();
        }
      }
      if (Date.now() > deadline) {
        throw new Error(`process ${lock.heldBy} is using the checkpoints. If it has gone, delete ${folder}`);
      }
    }
  }

  /** Call, under the lock, after deleting manifests. A store that has none left goes at once. */
  afterDeleting(): void {
    if (contentsOf(this.owners).length === 0) rmSync(this.store, { recursive: true, force: true });
    else writeFileSync(this.garbageMark, "");
  }
}

/** Gives a fork the checkpoints of its original. Without them it is still a session, and undo says what is missing. */
export function shareCheckpoints(folder: string, project: string, from: string, to: string): void {
  const layout = Layout.of(folder, project);
  if (layout.isNewer) return;
  // The time of a killed turn's activity file says when it was killed.
  const options = { recursive: true, preserveTimestamps: true };
  orNothing(() => cpSync(layout.manifestsOf(from), layout.manifestsOf(to), options));
}

export async function dropCheckpoints(folder: string, project: string, owner: string): Promise<void> {
  const layout = Layout.of(folder, project);
  if (!existsSync(layout.manifestsOf(owner))) return;
  await layout.locked(() => {
    rmSync(layout.manifestsOf(owner), { recursive: true, force: true });
    layout.afterDeleting();
  });
}

/** Hands a moved project its store, by merging it into any that the new place has. */
export async function moveCheckpoints(folder: string, from: string, to: string): Promise<void> {
  const [old, now] = [Layout.of(folder, from), Layout.of(folder, to)];
  if (old.store === now.store || !existsSync(old.store) || old.isNewer || now.isNewer) return;
  await old.locked(() =>
    now.locked(() => {
      rmSync(old.scans, { recursive: true, force: true });
      if (!existsSync(now.store)) return renameSync(old.store, now.store);
      now.initialise();
      rmSync(now.sizeFile, { force: true });
      rmSync(old.sizeFile, { force: true });
      cpSync(old.store, now.store, { recursive: true, force: false, preserveTimestamps: true });
      rmSync(old.store, { recursive: true });
    }),
  );
}
