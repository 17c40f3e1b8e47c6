// Finds where work of several turns was killed, and which files others have changed since.
import { statOf } from "../snapshots/disk.ts";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import type { Tree, TreeNode } from "../tree.ts";
import { ActivityLog } from "./activity.ts";
import { foreignAmong, lastChangeAbove, versionAt } from "./authorship.ts";
import { pathsOf } from "./plan.ts";
import { actualPath } from "./records.ts";
import { checkpointAt, editedBefore, type LoggedTurn } from "./turns.ts";

export interface Kill {
  /** Of the last entry before it. */
  time: number;
  /** The last snapshot before it, and the first of the resume. */
  before: string;
  next?: string;
  /** What had changed since, if the resume has logged that. */
  edited?: string[];
  /** What the work is known to have made of files since `before`, as `versionAt` gives it. */
  versions: Map<string, string | null>;
  /** The first snapshot of the turn that it cut off. */
  turn?: string;
  /** The turn that it cut off had run a command. */
  ranCommands: boolean;
}

export const timeOf = (tree: Tree, node?: TreeNode) => (node && tree.line(node)?.time) ?? "";

/** A stretch of work, with the snapshots at its ends. */
export interface Part {
  nodes: TreeNode[];
  before?: string;
  after?: string;
  /** What had changed since the part before it was killed. */
  edited?: string[];
}

export function partsOfSpan(
  tree: Tree,
  path: TreeNode[],
  isWanted: (name: string) => boolean,
  snapshots: GitSnapshots,
): Part[] {
  const parts: Part[] = [];
  let open: Part | undefined;
  let hasBegun = false;
  for (const node of path) {
    const mark = checkpointAt(tree, node);
    const prompt = tree.opener(node)?.message;
    // After a kill there is no end, and the user may have gone on in the session.
    if (prompt && !prompt.generated && hasBegun) open = undefined;
    hasBegun ||= prompt !== undefined;
    if (mark?.event === "span-start") {
      const edited = mark.edited && editedBefore(mark, snapshots);
      open = isWanted(mark.name) ? { nodes: [], before: mark.snapshot, edited } : undefined;
      hasBegun = false;
      if (open) parts.push(open);
    }
    open?.nodes.push(node);
    if (mark?.event !== "span-end") continue;
    const last = parts.at(-1);
    if (last && isWanted(mark.name)) last.after = mark.snapshot;
    open = undefined;
  }
  return parts;
}

export function killsIn(tree: Tree, parts: Part[], turns: LoggedTurn[], snapshots: GitSnapshots): Kill[] {
  return parts.flatMap(({ nodes, before, after }, index) => {
    if (!before || after) return [];
    const own = turns.filter(({ opener }) => nodes.includes(opener));
    const versions: Kill["versions"] = new Map();
    for (const mark of nodes.map((node) => checkpointAt(tree, node))) {
      if (mark?.event === "end" && mark.written) versions.clear();
      if (mark?.event === "write" && mark.becomes !== undefined)
        versions.set(actualPath(snapshots, mark.path), mark.becomes);
    }
    return {
      versions,
      turn: own.at(-1)?.cutOff ? own.at(-1)?.before : undefined,
      ranCommands: own.some(({ cutOff, ranCommands }) => cutOff && ranCommands),
      // Opening the session again may log a setting.
      time: Date.parse(timeOf(tree, nodes.findLast(({ type }) => type === "message" || type === "spend") ?? nodes[0])),
      before: own.findLast((turn) => turn.after && !turn.cutOff)?.after ?? before,
      next: parts.slice(index + 1).find((part) => part.before)?.before,
      edited: parts[index + 1]?.edited,
    };
  });
}

export async function changedAfterAny(kills: Kill[], snapshots: GitSnapshots): Promise<string[]> {
  return (await Promise.all(kills.map((kill) => changedAfter(kill, snapshots)))).flat();
}

/** For a span that was killed and not resumed, as `lastTurn` gives it. */
export function changedAfterSpan(tree: Tree, end: TreeNode, span: LoggedTurn, snapshots: GitSnapshots) {
  const mark = checkpointAt(tree, span.opener);
  const name = mark?.event === "span-start" && mark.name;
  const parts = partsOfSpan(tree, tree.pathTo(end), (other) => other === name, snapshots);
  return changedAfterAny(killsIn(tree, parts.slice(-1), span.inside ?? [], snapshots), snapshots);
}

/** A kill leaves no snapshot of that moment, so it takes the turn's activity, or else the time of each change. */
async function changedAfter(kill: Kill, snapshots: GitSnapshots): Promise<string[]> {
  const { time, before, turn, next, edited, versions, ranCommands } = kill;
  if (edited) return edited;
  const store = await snapshots.store();
  const activity = turn && store.has(turn) ? ActivityLog.ofKilled(store, turn) : undefined;
  const start = (activity && turn) || before;
  const end = next ?? (await snapshots.take([start])).id;
  const changes = await snapshots.changes(start, end);
  if (activity) return foreignAmong(changes, activity, new Set(), new Set());
  const later: string[] = [];
  for (const path of pathsOf(changes)) {
    // A deletion has no time of its own. If it may be a command's, it is taken to be, since that way no file is lost.
    const isLater = Math.floor(statOf(path)?.ctimeMs ?? (ranCommands ? 0 : lastChangeAbove(path))) > time;
    if (isLater && !(versions.has(path) && versions.get(path) === (await versionAt(path)))) later.push(path);
  }
  return later;
}
