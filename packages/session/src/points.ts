import type { Message } from "@pi2/ai";
import { titleOf } from "./digest.ts";
import { SessionError } from "./format.ts";
import type { Tree, TreeNode } from "./tree.ts";

/** A turn, as a place that the conversation can go on from. */
export interface Point {
  id: string;
  /** The turn before it. */
  parent: string | null;
  /** Its depth: 1 for a first turn. */
  turn: number;
  /** The start of its prompt, on one line. */
  text: string;
  time: string;
  /** Whether it is on the current branch. */
  current: boolean;
}

/** In the order in which they were made, so each comes after its parent. */
export function pointsOf(tree: Tree): Point[] {
  const current = new Set(tree.pathTo(tree.tip));
  const turnOf = new Map<TreeNode | undefined, Point | undefined>();
  const points: Point[] = [];
  for (const node of tree.nodes) {
    const above = turnOf.get(node.parent);
    const line = tree.opener(node);
    if (line) {
      const place = { id: node.id, parent: above?.id ?? null, turn: (above?.turn ?? 0) + 1 };
      points.push({ ...place, text: titleOf(line.message), time: line.time, current: current.has(node) });
    }
    turnOf.set(node, line ? points.at(-1) : above);
  }
  return points;
}

/** The last entry of the turn `id`; undefined for null, the start of the session. */
export function endOfTurn(tree: Tree, id: string | null): TreeNode | undefined {
  if (id === null) return undefined;
  let end = tree.find(id);
  if (!end || !tree.opener(end)) throw new SessionError(`This session has no turn "${id}". /tree lists its turns.`);
  for (const node of tree.nodes.slice(tree.nodes.indexOf(end) + 1)) {
    if (node.parent !== end || node.type === "move" || tree.opener(node)) break;
    end = node;
  }
  return end;
}

/** The messages of the current branch that are not on the way to `target`. */
export function messagesLeft(tree: Tree, target: TreeNode | undefined): Message[] {
  const kept = new Set(tree.pathTo(target));
  return tree.pathTo(tree.tip).flatMap((node) => {
    const line = node.type === "message" && !kept.has(node) ? tree.line(node) : undefined;
    return line?.type === "message" ? [line.message] : [];
  });
}
