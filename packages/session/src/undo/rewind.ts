// A rewind is one undo after another, so each turn is taken back with all that undo guarantees.
import { messageOf } from "@pi2/agent-core/internal";
import { shortList } from "@pi2/ai/text";
import { SessionError } from "../format.ts";
import type { SessionJournal } from "../journal.ts";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import { SnapshotGone } from "../snapshots/snapshot-store.ts";
import { pathsOf } from "./plan.ts";
import { loggedPath } from "./records.ts";
import type { Reversal, Rewind, RewindOptions, TurnFile } from "./results.ts";
import { redo, undo } from "./reversal.ts";
import { attributed, type LoggedTurn, lastUndo, turnsTo, unfinishedUndo } from "./turns.ts";

export async function rewind(
  journal: SessionJournal,
  snapshots: GitSnapshots,
  point: string,
  { choose, keepFiles }: RewindOptions,
): Promise<Rewind | undefined> {
  const tree = await journal.tree();
  const all = turnsTo(tree, tree.tip, snapshots);
  const first = all.findIndex(({ opener }) => opener.id === point);
  if (first < 0) throw new SessionError(`This conversation has no turn "${point}". /rewind lists its turns.`);
  const turns = all.slice(first);

  // One question, before anything is done. If it was not needed then, whatever might be the user's stays.
  const files = choose && !keepFiles ? await filesOf(turns, snapshots) : [];
  const choice = files.some(({ by }) => by === "other") ? await choose?.(files) : "written";
  if (!choice) return undefined;

  const steps: Reversal[] = [];
  const count = turns.length + (unfinishedUndo(tree) ? 1 : 0);
  await repeat(steps, journal, async () => {
    const options = { keepFiles, choose: choose && (async () => choice), continues: steps.length > 0 || undefined };
    return steps.length < count ? undo(journal, snapshots, options) : undefined;
  });
  const whole = combined(steps, steps.toReversed(), snapshots);
  return whole && { ...whole, turns: steps.length, kept: steps.map(({ kept }) => kept) };
}

/** Brings back the turn of the last undo, or all those of the last rewind. */
export async function redoAll(journal: SessionJournal, snapshots: GitSnapshots): Promise<Reversal | undefined> {
  const steps: Reversal[] = [];
  let more = true;
  await repeat(steps, journal, async () => {
    if (!more) return undefined;
    more = lastUndo(await journal.tree())?.continues === true;
    return redo(journal, snapshots);
  });
  return steps.length > 1 ? combined(steps, steps, snapshots) : steps[0];
}

/** Stops at a step that fails. Once the conversation has moved, the caller needs its new history even then. */
async function repeat(steps: Reversal[], journal: SessionJournal, next: () => Promise<Reversal | undefined>) {
  try {
    for (let step = await next(); step; step = await next()) {
      steps.push(step);
      if (step.failed.length > 0) return;
    }
  } catch (error) {
    if (steps.length === 0) throw error;
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    steps.at(-1)?.failed.push({ path: journal.path, reason: messageOf(cause) });
  }
}

/** What the turns changed, without what changed again between or after them, since undo stops there. */
async function filesOf(turns: LoggedTurn[], snapshots: GitSnapshots): Promise<TurnFile[]> {
  const saved = turns.flatMap(({ before, ...turn }) => (before ? { before, ...turn } : []));
  const lists: TurnFile[][] = [];
  const othersWork = new Set<string>();
  let next: string | undefined;
  for (const { before, after, written, foreign } of saved.toReversed()) {
    try {
      next ??= (await snapshots.take([before, after ?? []].flat())).id;
      const since = after ? pathsOf(await snapshots.changes(after, next)) : [];
      for (const path of [...since, ...foreign]) othersWork.add(path);
      const changes = await snapshots.changes(before, after ?? next);
      lists.unshift(attributed(changes, written).filter(({ path }) => !othersWork.has(path)));
      next = before;
    } catch (error) {
      if (!(error instanceof SnapshotGone)) throw error;
    }
  }
  return netChanges(lists);
}

/** `lists` has each turn's files, oldest first. */
function netChanges(lists: TurnFile[][]): TurnFile[] {
  const net = new Map<string, { existed: boolean; exists: boolean; by: TurnFile["by"] }>();
  for (const { path, change, by } of lists.flat()) {
    const earlier = net.get(path) ?? { existed: change !== "added", by };
    net.set(path, { existed: earlier.existed, exists: change !== "deleted", by: by === "other" ? by : earlier.by });
  }
  return [...net].flatMap(([path, { existed, exists, by }]): TurnFile | [] =>
    existed || exists ? { path, change: !existed ? "added" : exists ? "changed" : "deleted", by } : [],
  );
}

/** `steps` are in the order in which they were done, and `byAge` has the same with the oldest turn first. */
function combined(steps: Reversal[], byAge: Reversal[], snapshots: GitSnapshots): Reversal | undefined {
  const [last, oldest] = [steps.at(-1), byAge[0]];
  if (!last || !oldest) return undefined;
  const files = netChanges(byAge.map(({ files }) => files));
  const changed = new Set(pathsOf(files));
  const left = [...new Map(steps.flatMap(({ leftAlone }) => leftAlone).map((file) => [file.path, file])).values()];
  const partly = left.flatMap(({ path }) => (changed.has(path) ? loggedPath(snapshots, path) : []));
  const notices = new Set(steps.flatMap(({ notices }) => notices));
  if (partly.length > 0)
    notices.add(`These went only part of the way, to keep what you or others changed in them: ${shortList(partly)}.`);
  return {
    ...last,
    prompt: oldest.prompt,
    turns: steps.length,
    files,
    leftAlone: left.filter(({ path }) => !changed.has(path)),
    notices: [...notices],
  };
}
