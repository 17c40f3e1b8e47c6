// A goal or a detached run is some turns of a session, which need not be its last. This reads them from the log, which
// may be open elsewhere, and takes back their files without moving the conversation.
import { textOf } from "@pi2/ai";
import type { Ending, Line } from "../format.ts";
import { randomId } from "../names.ts";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import { withTree } from "../store.ts";
import type { Tree, TreeNode } from "../tree.ts";
import { diffOfTurns } from "./diff.ts";
import { keepVersions } from "./keep-versions.ts";
import { changedAfterAny, type Kill, killsIn, type Part, partsOfSpan, timeOf } from "./kills.ts";
import { pathsOf, planUndo, REASONS } from "./plan.ts";
import { carryOutUndo, notBegun, type Outcome, planned } from "./reversal.ts";
import { revertLines } from "./revert-lines.ts";
import { type LoggedTurn, turnsTo } from "./turns.ts";

export { diffOfTurns };

/** The span of the goal with this id, or the turns that were under way at some moment between two times. */
export type WorkName = { goalId: string } | Period;

interface Period {
  since?: string;
  until?: string;
}

export interface Work {
  /** What was logged meanwhile. Empty for a goal, which has a report, and may have logged for days. */
  lines: Line[];
  turns: LoggedTurn[];
  /** All of them as one turn. Nothing if none has written. */
  whole?: LoggedTurn;
  kills: Kill[];
}

export function readWork(session: string, name: WorkName, snapshots: GitSnapshots): Promise<Work> {
  return withTree(session, async (tree) => {
    const path = tree.pathTo(tree.tip);
    const all = turnsTo(tree, tree.tip, snapshots);
    const parts =
      "goalId" in name
        ? partsOfSpan(tree, path, (span) => span.endsWith(`-${name.goalId}`), snapshots)
        : partsIn(tree, path, all, name);
    const nodes = new Set(parts.flatMap(({ nodes }) => nodes));
    const turns = all.filter(({ opener }) => nodes.has(opener));
    const lines = ("goalId" in name ? [] : [...nodes]).flatMap((node) =>
      node.type === "custom" ? [] : (tree.line(node) ?? []),
    );
    return { lines, turns, whole: asOneTurn(parts, turns), kills: killsIn(tree, parts, turns, snapshots) };
  });
}

function partsIn(tree: Tree, path: TreeNode[], turns: LoggedTurn[], { since = "", until }: Period): Part[] {
  const starts = turns.map(({ opener }) => path.indexOf(opener));
  return turns.flatMap(({ before, after }, index) => {
    const nodes = path.slice(starts[index], starts[index + 1]);
    // What follows a turn's ending, such as a change of model, does not make it a later one.
    const end = nodes.find(({ type }) => type === "ending") ?? nodes.findLast(({ type }) => type === "message");
    const isUnderWay = index === turns.length - 1 && end?.type !== "ending";
    const isLater = until !== undefined && timeOf(tree, nodes[0]) > until;
    return !isLater && (isUnderWay || timeOf(tree, end) >= since) ? { nodes, before, after } : [];
  });
}

function asOneTurn(parts: Part[], turns: LoggedTurn[]): LoggedTurn | undefined {
  const saved = parts.filter(({ before }) => before);
  const [first] = turns;
  if (!first || !saved[0]) return undefined;
  const after = saved.at(-1)?.after;
  return {
    opener: first.opener,
    prompt: first.prompt,
    before: saved[0].before,
    after,
    cutOff: !after,
    written: turns.flatMap(({ written }) => written),
    foreign: turns.flatMap(({ foreign }) => foreign),
    chmodded: turns.flatMap(({ chmodded = [] }) => chmodded),
    ranCommands: true,
    histories: turns.flatMap(({ histories = [] }) => histories),
    added: [],
    inside: turns,
    pauses: saved.flatMap(({ after }, index): [string, string][] => {
      const next = saved[index + 1]?.before;
      return after && next ? [[after, next]] : [];
    }),
  };
}

/** Puts the files back as they were before the work, and keeps what was changed since. Safe to repeat. */
export async function revertWork({ whole, kills }: Work, snapshots: GitSnapshots): Promise<Outcome> {
  if (!whole) return { files: [], leftAlone: [], failed: [], kept: {}, notices: [] };
  const plan = await planned(whole, async (before) => {
    const later = new Set(await changedAfterAny(kills, snapshots));
    const plan = await planUndo({ ...whole, before, foreign: [...whole.foreign, ...later] }, snapshots);
    const reason = "it changed after the run was killed";
    return { ...plan, leftAlone: plan.leftAlone.map((one) => (later.has(one.path) ? { ...one, reason } : one)) };
  });
  if (!("target" in plan)) return plan;
  const recovery = randomId();
  const keptAfter = await keepVersions(plan, recovery, whole, snapshots).catch(notBegun);
  const outcome = await carryOutUndo(plan, snapshots, true);
  const { kept, notices } = keptAfter(pathsOf(outcome.files));

  const edited = pathsOf(outcome.leftAlone.filter(({ reason }) => reason === REASONS.later));
  const label = `Removed by the undo of: ${textOf(whole.prompt).slice(0, 80)}`;
  const reverted = whole.after ? await revertLines(edited, plan, { id: recovery, label }, snapshots) : [];
  const isWritten = new Set(whole.written);
  return {
    files: [
      ...outcome.files,
      ...reverted.map(
        (path) => ({ path, change: "changed", by: isWritten.has(path) ? "file_tool" : "other" }) as const,
      ),
    ],
    leftAlone: outcome.leftAlone.filter(({ path }) => !reverted.includes(path)),
    failed: outcome.failed,
    kept: reverted.length > 0 ? { ...kept, removed: recovery } : kept,
    notices: [...notices, ...outcome.notices],
  };
}

/** For work that is about to be resumed, after which the times of its files tell nothing. Nothing unless it was killed. */
export async function editedSinceKill({ kills }: Work, snapshots: GitSnapshots): Promise<string[] | undefined> {
  const kill = kills.find(({ next, edited }) => !next && !edited);
  return kill && changedAfterAny([kill], snapshots);
}

/** The last ending that the goal with this id has logged, on any branch of the session. */
export function goalEndingIn(session: string, goalId: string): Promise<Ending | undefined> {
  return withTree(session, async (tree) => {
    for (const node of tree.nodes.toReversed()) {
      const line = node.type === "ending" ? tree.line(node) : undefined;
      if (line?.type === "ending" && line.of === "goal" && line.report.id === goalId) return line;
    }
    return undefined;
  });
}
