import type { FileChange } from "@pi2/agent-core";
import { hasSecretName, messageOf } from "@pi2/agent-core/internal";
import { shortList } from "@pi2/ai/text";
import { SessionError } from "../format.ts";
import type { SessionJournal } from "../journal.ts";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import { loggedPath } from "./records.ts";
import type { Diff } from "./results.ts";
import { attributed, type LoggedTurn, turnsTo } from "./turns.ts";

export type DiffScope = "turn" | "session";

type DiffedTurn = Pick<LoggedTurn, "before" | "written" | "added" | "failure">;
type SavedTurn = DiffedTurn & { before: string };

export async function diff(journal: SessionJournal, snapshots: GitSnapshots, scope: DiffScope): Promise<Diff> {
  const tree = await journal.tree();
  const all = turnsTo(tree, tree.tip, snapshots);
  const turns = scope === "turn" ? all.slice(-1) : all;
  return diffOfTurns(turns, snapshots, scope === "turn" ? turns[0]?.after : undefined);
}

/** From before `turns` to the snapshot `end`, by default to the files as they are now. */
export async function diffOfTurns(turns: DiffedTurn[], snapshots: GitSnapshots, end?: string): Promise<Diff> {
  const saved = turns.filter((turn): turn is SavedTurn => turn.before !== undefined);
  const written = turns.flatMap((turn) => turn.written);
  const failures = new Set(turns.flatMap(({ failure }) => failure ?? []));
  const changes = new Map<string, FileChange>();
  const hidden = new Map<string, "secret" | "ignored">();
  let patch = "";

  // The first snapshot that is still there is the base. A later one adds only the files that it alone covers.
  let covered: Set<string> | undefined;
  let now = end;
  for (const [index, { before, added }] of saved.entries()) {
    const paths = covered && added.filter((path) => !covered?.has(path));
    if (paths?.length === 0) continue;
    try {
      now ??= (await snapshots.take(saved.slice(index).map((turn) => turn.before))).id;
      const found = await snapshots.changes(before, now, paths);
      for (const change of found) changes.set(change.path, change);
      const known = found.filter(({ change }) => change !== "unsaved").map(({ path }) => path);
      covered = new Set([...(covered ?? []), ...added, ...known]);
      // Ignored data can be huge, and private. What the model wrote there itself is neither.
      const byTools = new Set(written);
      for (const path of await snapshots.ignored(known)) if (!byTools.has(path)) hidden.set(path, "ignored");
      for (const path of await secretsAmong(known, before, now, snapshots)) hidden.set(path, "secret");
      const shown = known.filter((path) => !hidden.has(path));
      if (shown.length > 0) patch += await snapshots.patch(before, now, shown);
    } catch (error) {
      if (error instanceof SessionError) throw error;
      failures.add(messageOf(error));
    }
  }

  const listed = [...changes.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  const unsaved = listed
    .filter(({ change }) => change === "unsaved")
    .map(({ path }) => loggedPath(snapshots, path) || ".");
  const notices = [...failures].map((reason) => `Some changes may be missing: ${reason}.`);
  if (unsaved.length > 0) notices.push(`May have changed too, but could not be saved: ${shortList(unsaved)}.`);
  const files = attributed(listed, written);
  const notShown = files.flatMap(({ path, change }) => {
    const why = hidden.get(path);
    return why ? { path, change, why } : [];
  });
  return { files, patch, notShown, notices };
}

/** Those with a secret file's name, and those that one of them was renamed to. */
async function secretsAmong(paths: string[], before: string, now: string, snapshots: GitSnapshots): Promise<string[]> {
  const named = paths.filter(hasSecretName);
  if (named.length === 0) return [];
  const store = await snapshots.store();
  const contents = new Set(Array.from((await store.filesIn(before, named)).values(), ({ object }) => object));
  const renamed = [...(await store.filesIn(now, paths))].filter(([, { object }]) => contents.has(object));
  return [...named, ...renamed.map(([path]) => path)];
}
