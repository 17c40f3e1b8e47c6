// Saves what the user changes while a turn runs, before the turn's next call can destroy it.
import type { Gap } from "@pi2/agent-core";
import { REASONS } from "../snapshots/allowance.ts";
import { statOf } from "../snapshots/disk.ts";
import type { InterimVersions } from "../snapshots/interim.ts";
import type { Watcher } from "../snapshots/watcher.ts";
import { identityAt } from "./authorship.ts";

/** From this length on, it is worth saving what changed during a call, in case that was the user's work. */
export const LONG_CALL_MS = 200;
/** While a call runs, changes are looked for this often, and for at most this share of the time. */
const LOOK_MS = 400;
const LOOK_SHARE = 0.05;
/** More files than this at one moment are a program's work. */
const MAX_SAVED_AT_ONCE = 20;

interface TurnActivity {
  /** Whether anything of the turn's may have been writing since the last call. */
  isBusy: boolean;
  /** The identities of what the turn's file tools wrote. */
  own: ReadonlySet<string | undefined>;
  /** Files that somebody else has changed, and that no watcher may have seen. */
  unwatched: string[];
}

export class EditTracker {
  readonly #watchers: Watcher[];
  readonly #versions: InterimVersions;
  /** Changed during a long call, and not yet saved. */
  #doubtful = new Set<string>();
  /** What the last look during a call found. */
  #changing: string[] = [];
  #nextLook = 0;
  /** The user's, which are tried again for as long as they are there. */
  #failed: string[] = [];
  #crowded: string[] = [];
  readonly #saved = new Map<string, string>();

  constructor(watchers: Watcher[], versions: InterimVersions) {
    this.#watchers = watchers;
    this.#versions = versions;
  }

  /** Resolves to all of the user's changes that have no copy. */
  async beforeCall({ isBusy, own, unwatched }: TurnActivity): Promise<Gap[]> {
    const { files, crowded } = await this.#changes();
    const isNew = (path: string) => !own.has(identityAt(path));
    const unsaved = unwatched.filter((path) => this.#saved.get(path) !== identityAt(path));
    const users = [...new Set([...(isBusy ? [] : files), ...unsaved, ...this.#failed])].filter(isNew).sort();
    const isUsers = new Set(users);
    const doubtful = new Set([...this.#doubtful, ...(isBusy ? files : [])]);
    [this.#doubtful, this.#changing, this.#nextLook] = [new Set(), [], Date.now() + LOOK_MS];
    await this.#versions.saveDoubtful([...doubtful].filter((path) => !isUsers.has(path) && isNew(path)));

    for (const path of users) this.#saved.set(path, identityAt(path));
    const gaps = await this.#versions.saveUsers(users);
    this.#failed = users.filter((path) => gaps.some((gap) => `${path}/`.startsWith(`${gap.path}/`)));
    this.#crowded = [...this.#crowded, ...(isBusy ? [] : crowded)].filter(statOf);
    return [...gaps, ...this.#crowded.map((path) => ({ path, reason: REASONS.size }))];
  }

  /** Whether `duringCall` is due. It is not due again until that has been called. */
  claimLook(): boolean {
    const isDue = Date.now() >= this.#nextLook;
    if (isDue) this.#nextLook = Number.POSITIVE_INFINITY;
    return isDue;
  }

  /** Saves what may be an edit of the user's, which the running command could destroy. A log never rests, so is left. */
  async duringCall(isStillBusy: boolean): Promise<void> {
    const began = Date.now();
    try {
      if (!isStillBusy) return;
      const files = new Set((await this.#changes()).files);
      const resting = this.#changing.filter((path) => !files.has(path));
      this.#changing = [...files];
      for (const path of files) this.#doubtful.add(path);
      if (resting.length > MAX_SAVED_AT_ONCE) return;
      await this.#versions.saveDoubtful(resting, { midCall: true });
      for (const path of resting) this.#doubtful.delete(path);
    } finally {
      this.#nextLook = Date.now() + Math.max(LOOK_MS, (Date.now() - began) / LOOK_SHARE);
    }
  }

  /** A file tool's call is long if a hook has run a formatter, which may have written anywhere too. */
  async afterCall(ms: number, isCommand: boolean): Promise<void> {
    if (ms >= LONG_CALL_MS) for (const path of (await this.#changes()).files) this.#doubtful.add(path);
    else if (isCommand) await Promise.all(this.#watchers.map((watcher) => watcher.skip()));
  }

  /**
   * The final snapshot covers what is there at the end, but the user's last version of a file needs a copy of its own.
   */
  async beforeEnd({ isBusy, ...rest }: TurnActivity): Promise<void> {
    this.#doubtful.clear();
    if (!isBusy) await this.beforeCall({ isBusy, ...rest });
  }

  async #changes() {
    const found = await Promise.all(
      this.#watchers.map(async (watcher) => ({ root: watcher.root, ...(await watcher.changes()) })),
    );
    const all = (key: "files" | "crowded") => found.flatMap((one) => one[key].map((path) => `${one.root}/${path}`));
    return { files: all("files"), crowded: all("crowded") };
  }
}
