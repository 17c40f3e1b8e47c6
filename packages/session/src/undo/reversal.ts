import { dirname } from "node:path";
import { messageOf } from "@pi2/agent-core";
import type { SessionJournal } from "../journal.ts";
import type { FileChange, Snapshots } from "../snapshots/port.ts";
import { checkpointEntry } from "./records.ts";
import type { Reversal } from "./results.ts";
import { attributed, checkpointAt, type LoggedTurn, turnsTo } from "./turns.ts";

type Files = Pick<Reversal, "files" | "leftAlone" | "notices">;
/** What is to be done to the files: `files` are to become as the snapshot `target` has them. */
type Plan = Files & { target?: string; now?: string };

const UNSAVED = "it is ignored or too large, so no copy was saved";
const CUT_OFF = "That turn was cut off, so what changed between then and the next use of pi2 counts as part of it.";

export async function undo(journal: SessionJournal, snapshots: Snapshots): Promise<Reversal | undefined> {
  const tree = await journal.tree();
  const turn = turnsTo(tree, tree.tip).at(-1);
  if (!turn || !tree.tip) return undefined;

  const plan = await planned(turn, async (before) => {
    const { id: now } = await snapshots.take([before]);
    const after = turn.after ?? now;
    const changes = await snapshots.changes(before, after);
    const outstanding = touching(await snapshots.changes(before, now));
    const wanted = changes.filter(({ path }) => outstanding(path));
    const files = sorted(wanted, await snapshots.changes(after, now), turn, "it changed after the turn");
    return { ...files, notices: turn.cutOff ? [CUT_OFF] : [], target: before, now };
  });

  // The log comes first: if it cannot be written no file is touched, and if we are killed halfway, redo mends it.
  const { before, after } = turn;
  if (before && !after && plan.now) journal.append(checkpointEntry({ event: "end", before, after: plan.now }));
  const note = checkpointEntry({ event: "undo", from: tree.tip.id, saved: plan.now });
  const history = journal.moveToNode(tree, turn.opener.parent, note);
  journal.sync();
  return { history, prompt: turn.prompt, ...(await carryOut(plan, snapshots)) };
}

export async function redo(journal: SessionJournal, snapshots: Snapshots): Promise<Reversal | undefined> {
  const tree = await journal.tree();
  const last = tree
    .pathTo(tree.tip)
    .findLast((node) => node.type === "message" || checkpointAt(tree, node)?.event === "undo");
  const undone = last && checkpointAt(tree, last);
  if (undone?.event !== "undo") return undefined;
  const from = tree.find(undone.from);
  const turn = turnsTo(tree, from).at(-1);
  if (!turn) return undefined;

  const plan = await planned(turn, async (before) => {
    const { saved } = undone;
    if (!saved) return { files: [], leftAlone: [], notices: [] };
    const { id: now } = await snapshots.take([before]);
    const after = turn.after ?? saved;
    const spared = touching(await snapshots.changes(after, saved));
    const outstanding = touching(await snapshots.changes(saved, now));
    const changes = await snapshots.changes(before, after);
    const wanted = changes.filter(({ path, change }) => change !== "unsaved" && !spared(path) && outstanding(path));
    const files = sorted(wanted, await snapshots.changes(before, now), turn, "it changed after the undo");
    return { ...files, notices: [], target: saved };
  });

  // Here the files come first, so that if we are killed halfway, the redo is still there to be finished.
  const done = await carryOut(plan, snapshots);
  const history = journal.moveToNode(tree, from);
  journal.sync();
  return { history, prompt: turn.prompt, ...done };
}

/** Where the files cannot be taken along, the conversation still moves, and the user is told. */
async function planned({ before, failure }: LoggedTurn, plan: (before: string) => Promise<Plan>): Promise<Plan> {
  const without = (reason?: string): Plan => ({
    files: [],
    leftAlone: [],
    notices: reason ? [`The files were left as they are: ${reason}.`] : [],
  });
  return before ? plan(before).catch((error: unknown) => without(messageOf(error))) : without(failure);
}

/** Parts the changes into those that can be made, and those that would overwrite what came `since`. */
function sorted(changes: FileChange[], since: FileChange[], turn: LoggedTurn, reason: string) {
  const changedSince = touching(since);
  const safe = changes.filter(({ path }) => !changedSince(path));
  const leftAlone = changes.flatMap(({ path, change }) => {
    if (change === "unsaved") return { path, reason: UNSAVED };
    return changedSince(path) ? { path, reason } : [];
  });
  return { files: attributed(safe, turn.written), leftAlone };
}

/** Tells whether a path is among the changes, or may be, because it lies in a folder that changed unsaved. */
function touching(changes: FileChange[]): (path: string) => boolean {
  const paths = new Set(changes.map(({ path }) => path));
  const unsaved = new Set(changes.filter(({ change }) => change === "unsaved").map(({ path }) => path));
  const hidden = (path: string): boolean => unsaved.has(path) || (path !== dirname(path) && hidden(dirname(path)));
  return (path) => paths.has(path) || hidden(path);
}

async function carryOut({ target, files, leftAlone, notices }: Plan, snapshots: Snapshots): Promise<Files> {
  if (!target || files.length === 0) return { files, leftAlone, notices };
  const paths = files.map(({ path }) => path);
  const failures = await snapshots
    .restore(target, paths)
    .catch((error: unknown) => paths.map((path) => ({ path, reason: messageOf(error) })));
  const failed = new Set(failures.map(({ path }) => path));
  return { files: files.filter(({ path }) => !failed.has(path)), leftAlone: [...leftAlone, ...failures], notices };
}
