import type { Snapshots } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { SessionError } from "../format.ts";
import type { SessionJournal } from "../journal.ts";
import { checkpointEntry } from "./records.ts";
import type { Reversal, TurnFile } from "./results.ts";
import { attributed, checkpointAt, type LoggedTurn, lastTurn } from "./turns.ts";

type Files = Pick<Reversal, "files" | "leftAlone" | "notices">;
/** What is to be done to the files: `files` are to become as the snapshot `target` has them. */
type Plan = Files & { target?: string; now?: string };

const UNSAVED = "it is ignored or too large, so no copy was saved";
const CUT_OFF = "That turn was cut off, so what changed between then and the next use of pi2 counts as part of it.";

export async function undo(
  journal: SessionJournal,
  snapshots: Snapshots,
  span?: boolean,
): Promise<Reversal | undefined> {
  const tree = await journal.tree();
  const turn = lastTurn(tree, tree.tip, snapshots, span);
  if (!turn || !tree.tip) return undefined;

  const plan = await planned(turn, async (before) => {
    const { id: now } = await snapshots.take([before]);
    const after = turn.after ?? now;
    const changes = await snapshots.changes(before, after);
    const unsaved = changes.flatMap(({ path, change }) => (change === "unsaved" ? { path, reason: UNSAVED } : []));
    const paused = (await Promise.all((turn.pauses ?? []).map(([from, to]) => snapshots.changes(from, to)))).flat();
    const users = new Set(paused.map(({ path }) => path));
    const all = attributed(changes, turn.written);
    const files = all.filter(({ path }) => !users.has(path));
    const meanwhile = all.flatMap(({ path }) =>
      users.has(path) ? { path, reason: "it changed while the work was stopped" } : [],
    );
    const { safe, inTheWay } = await sort(snapshots, files, { from: after, to: before, now });
    const leftAlone = [
      ...inTheWay.map(({ path }) => ({ path, reason: "it changed after the turn" })),
      ...meanwhile,
      ...unsaved,
    ];
    return { files: safe, leftAlone, notices: turn.cutOff ? [CUT_OFF] : [], target: before, now };
  });

  // The log comes first: if it cannot be written no file is touched, and if we are killed halfway, redo mends it.
  const { before, after } = turn;
  if (before && !after && plan.now && !span) journal.append(checkpointEntry({ event: "end", before, after: plan.now }));
  const note = checkpointEntry({ event: "undo", from: tree.tip.id, saved: plan.now, span });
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
  const turn = lastTurn(tree, from, snapshots, undone.span);
  if (!turn) return undefined;

  const plan = await planned(turn, async (before) => {
    const { saved } = undone;
    if (!saved) return { files: [], leftAlone: [], notices: [] };
    const { id: now } = await snapshots.take([before]);
    const after = turn.after ?? saved;
    const all = attributed(await snapshots.changes(before, after), turn.written);
    const [, reverted] = await split(snapshots, all, after, saved);
    const { safe, inTheWay } = await sort(snapshots, reverted, { from: before, to: saved, now });
    const leftAlone = inTheWay.map(({ path }) => ({ path, reason: "it changed after the undo" }));
    return { files: safe, leftAlone, notices: [], target: saved };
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
  if (!before) return without(failure);
  return plan(before).catch((error: unknown) => {
    // Checkpoints of a newer format are all there, for the pi2 that reads them.
    if (error instanceof SessionError) throw error;
    return without(messageOf(error));
  });
}

/** Of the files that are not as `to` has them yet, those still as in `from` are safe to replace. */
async function sort(snapshots: Snapshots, files: TurnFile[], { from, to, now }: Record<"from" | "to" | "now", string>) {
  const [outstanding] = await split(snapshots, files, to, now);
  const [inTheWay, safe] = await split(snapshots, outstanding, from, now);
  return { safe, inTheWay };
}

/** The files that may differ between two snapshots, and those that are the same. */
async function split(snapshots: Snapshots, files: TurnFile[], one: string, other: string) {
  const paths = files.map(({ path }) => path);
  const differing = new Set((await snapshots.changes(one, other, paths)).map(({ path }) => path));
  return [files.filter(({ path }) => differing.has(path)), files.filter(({ path }) => !differing.has(path))] as const;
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
