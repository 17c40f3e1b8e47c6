import type { FileChange, Snapshots } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { aFew } from "../a-few.ts";
import { SessionError } from "../format.ts";
import type { SessionJournal } from "../journal.ts";
import type { Diff } from "./results.ts";
import { attributed, type LoggedTurn, turnsTo } from "./turns.ts";

export type DiffScope = "turn" | "session";

type SavedTurn = LoggedTurn & { before: string };

export async function diff(journal: SessionJournal, snapshots: Snapshots, scope: DiffScope): Promise<Diff> {
  const tree = await journal.tree();
  const all = turnsTo(tree, tree.tip, snapshots);
  const turns = scope === "turn" ? all.slice(-1) : all;
  const saved = turns.filter((turn): turn is SavedTurn => turn.before !== undefined);
  const failures = new Set(turns.flatMap(({ failure }) => failure ?? []));
  const changes = new Map<string, FileChange>();
  let patch = "";

  // The first snapshot that is still there is the base. A later one adds only the files that it alone covers.
  let covered: Set<string> | undefined;
  let now = scope === "turn" ? saved[0]?.after : undefined;
  for (const [index, { before, added }] of saved.entries()) {
    const paths = covered && added.filter((path) => !covered?.has(path));
    if (paths?.length === 0) continue;
    try {
      now ??= (await snapshots.take(saved.slice(index).map((turn) => turn.before))).id;
      for (const change of await snapshots.changes(before, now, paths)) changes.set(change.path, change);
      patch += await snapshots.patch(before, now, paths);
      const shown = [...changes.values()].filter(({ change }) => change !== "unsaved").map(({ path }) => path);
      covered = new Set([...(covered ?? []), ...added, ...shown]);
    } catch (error) {
      if (error instanceof SessionError) throw error;
      failures.add(messageOf(error));
    }
  }

  const listed = [...changes.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  const unsaved = listed.filter(({ change }) => change === "unsaved").map(({ path }) => path);
  const notices = [...failures].map((reason) => `Some changes may be missing: ${reason}.`);
  if (unsaved.length > 0) notices.push(`Changed too, but ignored or too large to show: ${aFew(unsaved)}.`);
  const written = turns.flatMap((turn) => turn.written);
  return { files: attributed(listed, written), patch, notices };
}
