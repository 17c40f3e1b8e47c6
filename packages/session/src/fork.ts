import { Digester } from "./digest.ts";
import { formatLine, type Header, type Line, SessionError } from "./format.ts";
import { sessionId } from "./header.ts";
import { SessionJournal } from "./journal.ts";
import type { OpenSession } from "./resume.ts";
import type { Storage } from "./storage.ts";
import { Tree, type TreeNode } from "./tree.ts";

/** Copies the whole tree into `storage`, or only the first `turns` turns of its current branch. */
export async function fork(tree: Tree, header: Header, storage: Storage, turns?: number): Promise<OpenSession> {
  const nodes = turns === undefined ? tree.nodes : firstTurns(tree, turns);
  if (!nodes.some(({ type }) => type === "message" || type === "compaction")) {
    return { journal: SessionJournal.start(header, storage), history: [], damaged: tree.damaged };
  }

  const digester = new Digester();
  storage.begin(fileText(header, inheritedLines(tree, nodes), digester));
  const copy = await Tree.read(storage);
  const state = { id: sessionId(header), project: header.project, tip: copy.tip?.id ?? null, digester };
  return { journal: new SessionJournal(storage, state), history: copy.history(copy.tip), damaged: tree.damaged };
}

function firstTurns(tree: Tree, turns: number): TreeNode[] {
  const branch = tree.pathTo(tree.tip);
  const starts = branch.flatMap((node, index) => (tree.opener(node) ? index : []));
  if (!Number.isInteger(turns) || turns < 0 || turns > starts.length) {
    throw new SessionError(`Cannot fork at turn ${turns}: choose one from 0 to ${starts.length}.`);
  }
  return branch.slice(0, starts[turns]);
}

function* fileText(header: Header, lines: Iterable<Line>, digester: Digester): Generator<string> {
  yield `${JSON.stringify(header)}\n`;
  for (const line of lines) {
    const text = formatLine(line);
    yield text + digester.after(line, text.length);
  }
}

/** Spend is marked, so that totals count it once. The children of a damaged entry go to its parent. */
function* inheritedLines(tree: Tree, nodes: TreeNode[]): Generator<Line> {
  const standIns = new Map<TreeNode, string | null>();
  for (const node of nodes) {
    const { parent } = node;
    const parentId = parent && standIns.has(parent) ? (standIns.get(parent) ?? null) : (parent?.id ?? null);
    const line = tree.line(node);
    if (line) yield line.type === "spend" ? { ...line, parentId, inherited: true } : { ...line, parentId };
    else standIns.set(node, parentId);
  }
}
