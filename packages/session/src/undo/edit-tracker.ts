// Saves what the user changes while a turn runs, before the turn's next call can destroy it.
import type { Gap } from "@pi2/agent-core";
import { REASONS } from "../snapshots/allowance.ts";
import { statOf } from "../snapshots/disk.ts";
import type { InterimVersions } from "../snapshots/interim.ts";
import type { Watcher } from "../snapshots/watcher.ts";
import { identityAt } from "./authorship.ts";

/** From this length on, it is worth saving what changed during a call, in case that was the user's work. */
const LONG_CALL_MS = 200;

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
  #doubtful: string[] = [];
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
    const doubtful = new Set([...this.#doubtful.splice(0), ...(isBusy ? files : [])]);
    await this.#versions.saveDoubtful([...doubtful].filter((path) => !isUsers.has(path) && isNew(path)));

    for (const path of users) this.#saved.set(path, identityAt(path));
    const gaps = await this.#versions.saveUsers(users);
    this.#failed = users.filter((path) => gaps.some((gap) => `${path}/`.startsWith(`${gap.path}/`)));
    this.#crowded = [...this.#crowded, ...(isBusy ? [] : crowded)].filter(statOf);
    return [...gaps, ...this.#crowded.map((path) => ({ path, reason: REASONS.size }))];
  }

  /** A file tool's call is long if a hook has run a formatter, which may have written anywhere too. */
  async afterCall(ms: number, isCommand: boolean): Promise<void> {
    if (ms >= LONG_CALL_MS) this.#doubtful = [...this.#doubtful, ...(await this.#changes()).files];
    else if (isCommand) await Promise.all(this.#watchers.map((watcher) => watcher.skip()));
  }

  /**
   * The final snapshot covers what is there at the end, but the user's last version of a file needs a copy of its own.
   */
  async beforeEnd({ isBusy, ...rest }: TurnActivity): Promise<void> {
    this.#doubtful = [];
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
