import type { Passage } from "@pi2/agent-core";
import type { Message } from "@pi2/ai";
import { readDigest } from "../digest.ts";
import { inspect } from "../resume.ts";
import { Tree, type TreeNode } from "../tree.ts";
import { piecesOf } from "./pieces.ts";
import type { Hit } from "./shortlist.ts";

const PROMPT_LENGTH = 300;
const ANSWER_LENGTH = 600;

export interface Quote extends Passage {
  /** Names its turn, the same in a session and in its forks. */
  turn: string;
}

/** Sets each hit of one session between the prompt and the answer of its turn. What was undone gets no quote. */
export function quotesOf(path: string, hits: readonly Hit[]): Promise<Map<Hit, Quote>> {
  return inspect(path, async (source) => {
    const tree = await Tree.read(source);
    const { name, firstPrompt } = (await readDigest(source)).digest;
    const turns = turnsOf(tree);
    const quotes = new Map<Hit, Quote>();
    for (const hit of hits) {
      const { node, turn } = turns.get(hit.id) ?? {};
      if (!node || !turn) continue;
      const say = (one: TreeNode, length: number) => {
        const line = tree.line(one);
        if (line?.type !== "message") return [];
        const text = one === node ? hit.text : startOf(line.message, length);
        return text ? `${line.message.role}: ${text}` : [];
      };
      const nodes = new Set([turn.first, node, turn.last]);
      const said = [...nodes].flatMap((one) => say(one, one === turn.first ? PROMPT_LENGTH : ANSWER_LENGTH));
      const source = `${hit.time.slice(0, 10)}, in the session "${name ?? firstPrompt ?? ""}"`;
      quotes.set(hit, { source, text: said.join("\n").toWellFormed(), turn: turn.first.id });
    }
    return quotes;
  });
}

/** What the user and the model have said on the current branch, by id. */
function turnsOf(tree: Tree) {
  const turns = new Map<string, { node: TreeNode; turn: { first: TreeNode; last: TreeNode } }>();
  let turn: { first: TreeNode; last: TreeNode } | undefined;
  for (const node of tree.pathTo(tree.tip)) {
    if (node.type !== "message" || node.role === "tool") continue;
    if (!turn || tree.opener(node)) turn = { first: node, last: node };
    turn.last = node;
    turns.set(node.id, { node, turn });
  }
  return turns;
}

function startOf(message: Message, length: number): string {
  const [first = ""] = piecesOf(message);
  return first.length > length ? `${first.slice(0, length)}…` : first;
}
