import type { Entry } from "@pi2/agent-core";
import { opensTurn } from "@pi2/agent-core/internal";
import type { UserMessage } from "@pi2/ai";
import { DIGEST_START } from "./digest.ts";
import { bodyOf, isOutsideTree, type Line, PREFIX, PREFIX_BYTES, parseLine } from "./format.ts";
import { scanLines, textAt } from "./lines.ts";
import type { Source } from "./storage.ts";

/** Where an entry is, in the tree and in the file. */
export interface TreeNode {
  id: string;
  parent: TreeNode | undefined;
  type: string;
  /** Of a message, if its prefix tells. */
  role: string | undefined;
  number: number;
  offset: number;
  length: number;
}

const CLOSING_BRACE = 0x7d;

/** An index of a session's lines, made from their prefixes. An entry is parsed only when it is asked for. */
export class Tree {
  /** In the order of the file. */
  readonly nodes: TreeNode[] = [];
  lineCount = 0;
  readonly #source: Source;
  readonly #damaged = new Set<number>();
  #byId?: Map<string, TreeNode>;

  static async read(source: Source): Promise<Tree> {
    const tree = new Tree(source);
    await scanLines(source, 0, (chunk, start, end, offset) => tree.#index(chunk, start, end, offset, ++tree.lineCount));
    return tree;
  }

  private constructor(source: Source) {
    this.#source = source;
  }

  get tip(): TreeNode | undefined {
    return this.nodes.at(-1);
  }

  /** The numbers of the lines that have turned out to be unreadable. */
  get damaged(): number[] {
    return [...this.#damaged].sort((a, b) => a - b);
  }

  find(id: string): TreeNode | undefined {
    this.#byId ??= new Map(this.nodes.map((node) => [node.id, node]));
    return this.#byId.get(id);
  }

  /** From the root to `end`. */
  pathTo(end: TreeNode | undefined): TreeNode[] {
    const path: TreeNode[] = [];
    for (let node = end; node; node = node.parent) path.push(node);
    return path.reverse();
  }

  line({ offset, length, number }: TreeNode): Line | undefined {
    const line = parseLine(textAt(this.#source, offset, length));
    if (!line) this.#damaged.add(number);
    return line;
  }

  /** The entry of `node`, if it starts a turn. */
  opener(node: TreeNode): (Line & { message: UserMessage }) | undefined {
    if (node.type !== "message" || (node.role ?? "user") !== "user") return undefined;
    const line = this.line(node);
    if (line?.type !== "message" || line.message.role !== "user" || !opensTurn(line.message)) return undefined;
    return { ...line, message: line.message };
  }

  /** What the fold needs to continue from `end`: none of the messages that a compaction replaced, and all spend. */
  history(end: TreeNode | undefined): Entry[] {
    const history: Entry[] = [];
    let next = end;
    let compacted = false;
    for (const node of this.nodes.toReversed()) {
      const onBranch = node === next;
      if (onBranch) next = node.parent;
      const replaced = compacted && (node.type === "message" || node.type === "compaction");
      if (node.type !== "spend" && (!onBranch || replaced)) continue;
      const line = !NOT_FOR_MODEL.includes(node.type) && this.line(node);
      if (!line) continue;
      const entry = bodyOf(line) as Entry;
      compacted ||= entry.type === "compaction";
      history.push(entry);
    }
    return history.reverse();
  }

  #index(chunk: Buffer, start: number, end: number, offset: number, number: number): void {
    const head = chunk.toString("latin1", start, Math.min(end, start + PREFIX_BYTES));
    let [, id, parentId, type, role] = PREFIX.exec(head) ?? [];
    if (id && type) {
      // A line that was cut short still holds its place, so its children keep their ancestors.
      if (chunk[end - 1] !== CLOSING_BRACE && !parseLine(chunk.toString("utf8", start, end))) this.#damaged.add(number);
    } else {
      if (head.startsWith(DIGEST_START)) return;
      const text = chunk.toString("utf8", start, end);
      if (!text.trim() || isOutsideTree(text)) return;
      const line = parseLine(text);
      if (!line) return void this.#damaged.add(number);
      [id, parentId, type] = [line.id, line.parentId ?? undefined, line.type];
    }
    // When the parent's line is lost, the one before stands in, so that only that entry is missing.
    const previous = this.tip;
    const parent =
      parentId === undefined ? undefined : parentId === previous?.id ? previous : (this.find(parentId) ?? previous);
    const node = { id, parent, type: shared(type), role: role && shared(role), number, offset, length: end - start };
    this.nodes.push(node);
    this.#byId?.set(id, node);
  }
}

const NOT_FOR_MODEL = ["move", "name", "ending", "goal_message"];

const WORDS = ["message", "spend", "tool", "assistant", "user", "custom", "setting", "compaction", "ending"];

/** One copy of each type and role in memory, rather than one for each line. */
const shared = (text: string) => WORDS.find((word) => word === text) ?? text;
