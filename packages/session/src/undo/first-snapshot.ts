// A turn's first snapshot can be taken while the model is still writing the call that needs it.
import { slackOf, statOf } from "../snapshots/disk.ts";
import { repositoryAt } from "../snapshots/git.ts";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import type { Watcher } from "../snapshots/watcher.ts";
import { HistoryTracker } from "./history-tracker.ts";

export interface FirstSnapshot {
  id: string;
  /** A file that has changed since then, where no watcher sees it, is not as the snapshot has it. */
  began: number;
  /** They have watched since it was taken. */
  watchers: Watcher[];
  history: HistoryTracker;
  notices: string[];
  /** Whether nothing has changed since. If in doubt, false. */
  isCurrent(): Promise<boolean>;
}

export async function takeFirstSnapshot(snapshots: GitSnapshots): Promise<FirstSnapshot> {
  const root = snapshots.root ?? "/";
  const began = Date.now();
  const history = new HistoryTracker(root);
  const store = await snapshots.store();
  const watchers = store.watchers();
  try {
    // Git reads the files in a process of its own, so the watches cost little time.
    const watching = Promise.all(watchers.map((watcher) => watcher.skip()));
    const { id, notices } = await snapshots.take().finally(() => watching);
    const repositories = store.repositoriesIn(id);
    history.addRepositories(repositories);
    const isAllWatched = watchers.every((watcher) => store.workspace.isAllWatched(watcher));
    async function isCurrent() {
      if (!isAllWatched) return false;
      await Promise.all(watchers.map((watcher) => watcher.skip()));
      // The watchers leave out git's folders. Git renames into one whenever it writes its index or its config.
      const changed = [repositoryAt(root).own, ...repositories].map((folder) => statOf(folder)?.ctimeMs ?? 0);
      return (
        watchers.every((watcher) => watcher.takeEvents().length === 0) &&
        changed.every((time) => time + slackOf(time) < began) &&
        !history.hasChanged()
      );
    }
    return { id, began, watchers, history, notices, isCurrent };
  } catch (error) {
    for (const watcher of watchers) watcher.close();
    throw error;
  }
}
