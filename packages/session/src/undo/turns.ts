import type { FileChange, Snapshots } from "@pi2/agent-core";
import type { UserMessage } from "@pi2/ai";
import { SessionError } from "../format.ts";
import type { Tree, TreeNode } from "../tree.ts";
import { actualPath, type Checkpoint, checkpointOf, isNewerCheckpoint, type UndoRecord } from "./records.ts";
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
  /** What somebody else changed while it ran. */
  foreign: string[];
  /** The folders whose permissions its commands changed. */
  chmodded?: string[];
  ranCommands: boolean;
  /** The snapshots that have what the user did to git's history meanwhile. */
  histories?: string[];
  /** The written files that only this turn's snapshot covers. */
  added: string[];
  /** For a span: the snapshots at each stop and at the start that followed it. */
  pauses?: [string, string][];
  /** For a span: the files that changed between a kill and the start that followed it. */
  edited?: string[];
  /** For a span: its turns. */
  inside?: LoggedTurn[];
}

export function checkpointAt(tree: Tree, node: TreeNode): Checkpoint | undefined {
  const line = node.type === "custom" ? tree.line(node) : undefined;
  if (line?.type !== "custom") return undefined;
  // Skipping it would undo a turn without its files.
  if (isNewerCheckpoint(line)) throw new SessionError("A newer pi2 made this session's checkpoints. Update pi2.");
  return checkpointOf(line);
}

/** The turns on the way to `end`. */
export function turnsTo(tree: Tree, end: TreeNode | undefined, snapshots: Snapshots): LoggedTurn[] {
  // The end of a killed turn is recorded in the next one, which may since have been undone: so look on every branch.
  const ends = new Map<string, Extract<Checkpoint, { event: "end" }>>();
  for (const node of tree.nodes) {
    const checkpoint = checkpointAt(tree, node);
    if (checkpoint?.event === "end" && !ends.has(checkpoint.before)) ends.set(checkpoint.before, checkpoint);
  }

  const turns: LoggedTurn[] = [];
  const actual = (path: string) => actualPath(snapshots, path);
  for (const node of tree.pathTo(end)) {
    const prompt = tree.opener(node)?.message;
    if (prompt)
      turns.push({ opener: node, prompt, cutOff: false, ranCommands: false, written: [], foreign: [], added: [] });
    const turn = turns.at(-1);
    const checkpoint = checkpointAt(tree, node);
    if (!turn || !checkpoint) continue;
    if (checkpoint.event === "failed") turn.failure = checkpoint.reason;
    if (checkpoint.event === "start") {
      const { after, written, foreign = [], chmodded } = ends.get(checkpoint.before) ?? {};
      turn.before ??= checkpoint.before;
      turn.foreign = foreign.map(actual);
      turn.chmodded = chmodded?.map(actual);
      turn.ranCommands ||= !checkpoint.logsCommands;
      Object.assign(turn, { after, cutOff: !written, written: [...turn.written, ...(written ?? []).map(actual)] });
    }
    if (checkpoint.event === "history") turn.histories = [...(turn.histories ?? []), checkpoint.snapshot];
    if (checkpoint.event === "command") turn.ranCommands = true;
    if (checkpoint.event === "write" && checkpoint.added) turn.added.push(actual(checkpoint.path));
    if (checkpoint.event === "write" && turn.cutOff) turn.written.push(actual(checkpoint.path));
  }
  return turns;
}

export const editedBefore = ({ edited = [] }: { edited?: string[] }, snapshots: Snapshots) =>
  edited.map((path) => actualPath(snapshots, path));

/** The last turn on the way to `end`, or with `span` the last span as if it were one turn. */
export function lastTurn(
  tree: Tree,
  end: TreeNode | undefined,
  snapshots: Snapshots,
  span = false,
): LoggedTurn | undefined {
  const turns = turnsTo(tree, end, snapshots);
  if (!span) return turns.at(-1);
  const path = tree.pathTo(end);
  const marks = path.flatMap((node) => {
    const mark = checkpointAt(tree, node);
    return mark?.event === "span-start" || mark?.event === "span-end" ? { node, ...mark } : [];
  });
  const last = marks.at(-1);
  const first = marks.find(({ name }) => name === last?.name);
  if (!first || !last) return undefined;
  const since = ({ node }: { node: TreeNode }) => {
    const later = new Set(path.slice(path.indexOf(node)));
    return turns.filter(({ opener }) => later.has(opener));
  };
  const ended = last.event === "span-end";
  if (ended && since(last).length > 0)
    throw new SessionError("There have been turns since. Take those back first, with pi2 undo.");
  const inside = since(first);
  return (
    inside[0] && {
      opener: first.node,
      prompt: inside[0].prompt,
      before: first.snapshot,
      after: ended ? last.snapshot : undefined,
      failure: "they could not be saved at the start",
      cutOff: !ended,
      written: inside.flatMap(({ written }) => written),
      foreign: inside.flatMap(({ foreign }) => foreign),
      chmodded: inside.flatMap(({ chmodded = [] }) => chmodded),
      // Its checks are commands, even if its turns ran none.
      ranCommands: true,
      histories: inside.flatMap(({ histories = [] }) => histories),
      added: [],
      inside,
      edited: marks.flatMap((mark) => (mark.name === last.name ? editedBefore(mark, snapshots) : [])),
      pauses: marks.slice(marks.indexOf(first)).flatMap(({ event, snapshot }, index, all): [string, string][] => {
        const next = all[index + 1]?.snapshot;
        return event === "span-end" && snapshot && next ? [[snapshot, next]] : [];
      }),
    }
  );
}

/** The last undo, unless anything was said since. */
export function lastUndo(tree: Tree): UndoRecord | undefined {
  const last = tree
    .pathTo(tree.tip)
    .findLast((node) => node.type === "message" || checkpointAt(tree, node)?.event === "undo");
  const checkpoint = last && checkpointAt(tree, last);
  return checkpoint?.event === "undo" ? checkpoint : undefined;
}

/** The undo that was begun since the last message, and not finished or not reported. */
export function unfinishedUndo(tree: Tree): UndoRecord | undefined {
  const logged = { undone: new Set<string>(), reported: new Set<string>() };
  for (const node of tree.pathTo(tree.tip).toReversed()) {
    if (node.type === "message") break;
    const checkpoint = checkpointAt(tree, node);
    if (checkpoint?.event === "undone" || checkpoint?.event === "reported")
      logged[checkpoint.event].add(checkpoint.from);
    if (checkpoint?.event !== "undo") continue;
    const { from, pending, logsReport } = checkpoint;
    if ((pending && !logged.undone.has(from)) || (logsReport && !logged.reported.has(from))) return checkpoint;
  }
}

/** The changes that were saved, each with who made it. */
export function attributed(changes: FileChange[], written: string[]): TurnFile[] {
  const byTool = new Set(written);
  return changes.flatMap(({ path, change }): TurnFile | [] =>
    change === "unsaved" ? [] : { path, change, by: byTool.has(path) ? "file_tool" : "other" },
  );
}
