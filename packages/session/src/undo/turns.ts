import type { UserMessage } from "@pi2/ai";
import type { FileChange } from "../snapshots/port.ts";
import type { Tree, TreeNode } from "../tree.ts";
import { type Checkpoint, checkpointOf } from "./records.ts";
import type { TurnFile } from "./results.ts";

/** A turn, with all that the log says about its files. */
export interface LoggedTurn {
  opener: TreeNode;
  prompt: UserMessage;
  /** Missing if it only read, or if the snapshot failed. */
  before?: string;
  after?: string;
  failure?: string;
  /** It was killed, so its `after`, if any, is from later. */
  cutOff: boolean;
  written: string[];
  /** The written files that only this turn's snapshot covers. */
  added: string[];
}

export function checkpointAt(tree: Tree, node: TreeNode): Checkpoint | undefined {
  const line = node.type === "custom" ? tree.line(node) : undefined;
  return line?.type === "custom" ? checkpointOf(line) : undefined;
}

/** The turns on the way to `end`. */
export function turnsTo(tree: Tree, end: TreeNode | undefined): LoggedTurn[] {
  // The end of a killed turn is recorded in the next one, which may since have been undone: so look on every branch.
  const ends = new Map<string, Extract<Checkpoint, { event: "end" }>>();
  for (const node of tree.nodes) {
    const checkpoint = checkpointAt(tree, node);
    if (checkpoint?.event === "end" && !ends.has(checkpoint.before)) ends.set(checkpoint.before, checkpoint);
  }

  const turns: LoggedTurn[] = [];
  for (const node of tree.pathTo(end)) {
    const prompt = tree.opener(node)?.message;
    if (prompt) turns.push({ opener: node, prompt, cutOff: false, written: [], added: [] });
    const turn = turns.at(-1);
    const checkpoint = checkpointAt(tree, node);
    if (!turn || !checkpoint) continue;
    if (checkpoint.event === "failed") turn.failure = checkpoint.reason;
    if (checkpoint.event === "start") {
      const { after, written } = ends.get(checkpoint.before) ?? {};
      turn.before ??= checkpoint.before;
      Object.assign(turn, { after, cutOff: !written, written: [...turn.written, ...(written ?? [])] });
    }
    if (checkpoint.event === "write" && checkpoint.added) turn.added.push(checkpoint.path);
    if (checkpoint.event === "write" && turn.cutOff) turn.written.push(checkpoint.path);
  }
  return turns;
}

/** The changes that were saved, each with who made it. */
export function attributed(changes: FileChange[], written: string[]): TurnFile[] {
  const byTool = new Set(written);
  return changes.flatMap(({ path, change }): TurnFile | [] =>
    change === "unsaved" ? [] : { path, change, by: byTool.has(path) ? "a file tool" : "a command or you" },
  );
}
