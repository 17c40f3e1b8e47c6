import { join } from "node:path";
import type { Passage, Retriever } from "@pi2/agent-core";
import type { Message } from "@pi2/ai";
import { DIGEST_START, readDigest } from "../digest.ts";
import { sessionFiles } from "../folders.ts";
import { PREFIX, PREFIX_BYTES, parseLine } from "../format.ts";
import { scanLines } from "../lines.ts";
import { folderName } from "../names.ts";
import { idOf, inspect } from "../resume.ts";
import { Tree, type TreeNode } from "../tree.ts";
import { piecesOf } from "./pieces.ts";
import { type Hit, Shortlist } from "./shortlist.ts";
import { termsOf } from "./terms.ts";

/**
 * Full-text search over the sessions that a `SessionStore` with this `root` and `project` has, but for the one whose
 * id is `except`. Each search reads the files and keeps nothing, so whatever is removed from them is gone.
 */
export function sessionRetriever(root: string, project: string, { except }: { except?: string } = {}): Retriever {
  return {
    async search(query, { limit, signal }) {
      const terms = termsOf(query);
      if (terms.length === 0) return [];
      const shortlist = new Shortlist(terms);
      for (const { path } of sessionFiles(join(root, folderName(project)))) {
        // A file that cannot be read, or has just gone, must not hide the others.
        if (idOf(path) !== except) await offerPieces(path, shortlist, signal).catch(() => {});
        signal.throwIfAborted();
      }
      return bestTurns(shortlist.ranked(), limit, signal);
    },
  };
}

function offerPieces(path: string, shortlist: Shortlist, signal: AbortSignal): Promise<void> {
  return inspect(path, (source) =>
    scanLines(source, 0, (chunk, start, end) => {
      signal.throwIfAborted();
      // Most of a session is tool output, which is passed over without being decoded.
      if (!maySpeak(chunk.toString("latin1", start, Math.min(end, start + PREFIX_BYTES)))) return;
      const json = chunk.toString("utf8", start, end);
      const line = shortlist.mayWant(json) ? parseLine(json) : undefined;
      if (line?.type !== "message") return;
      for (const text of piecesOf(line.message)) shortlist.offer({ path, id: line.id, time: line.time, text });
    }),
  );
}

function maySpeak(head: string): boolean {
  const prefix = PREFIX.exec(head);
  return prefix ? prefix[3] === "message" && prefix[4] !== "tool" : !head.startsWith(DIGEST_START);
}

/** One passage for a turn, however often it matches. A session's tree is read only once one of its hits is wanted. */
async function bestTurns(hits: Hit[], limit: number, signal: AbortSignal): Promise<Passage[]> {
  const sessions = new Map<string, Map<Hit, Quote> | undefined>();
  const turns = new Map<string, Passage>();
  for (const hit of hits) {
    if (turns.size >= limit) break;
    signal.throwIfAborted();
    if (!sessions.has(hit.path)) {
      const own = hits.filter(({ path }) => path === hit.path);
      sessions.set(hit.path, await quotesOf(hit.path, own).catch(() => undefined));
    }
    const quote = sessions.get(hit.path)?.get(hit);
    if (quote && !turns.has(quote.turn)) turns.set(quote.turn, { source: quote.source, text: quote.text });
  }
  return [...turns.values()];
}

const PROMPT_LENGTH = 300;
const ANSWER_LENGTH = 600;

export interface Quote extends Passage {
  /** Names its turn, the same in a session and in its forks. */
  turn: string;
}

/** Sets each hit of one session between the prompt and the answer of its turn. What was undone gets no quote. */
function quotesOf(path: string, hits: readonly Hit[]): Promise<Map<Hit, Quote>> {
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
