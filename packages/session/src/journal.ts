import type { Entry, Journal } from "@pi2/agent-core";
import type { Message } from "@pi2/ai";
import { orNothing } from "@pi2/ai/internal";
import { Digester, oneLine } from "./digest.ts";
import { type Body, type DisplayEntry, formatLine, type Header, type Line } from "./format.ts";
import { newHeader, sessionId } from "./header.ts";
import { randomId } from "./names.ts";
import { endOfTurn, messagesLeft, type Point, pointsOf } from "./points.ts";
import type { Storage } from "./storage.ts";
import { Tree, type TreeNode } from "./tree.ts";

interface State {
  id: string;
  project: string;
  tip: string | null;
  digester: Digester;
  /** Lines that wait for the first message, so that a session in which nothing was said leaves no file. */
  held?: string[];
  deferred?: Entry;
}

/** One session, open for writing. It remembers only its tip: whatever looks at the tree reads it afresh. */
export class SessionJournal implements Journal {
  readonly #storage: Storage;
  readonly #state: State;

  /** @internal */
  static start(header: Header, storage: Storage, id = sessionId(header)): SessionJournal {
    const held = [`${JSON.stringify(header)}\n`];
    const { project } = header;
    return new SessionJournal(storage, { id, project, tip: null, digester: new Digester(), held });
  }

  /** @internal */
  constructor(storage: Storage, state: State) {
    this.#storage = storage;
    this.#state = state;
  }

  get id(): string {
    return this.#state.id;
  }

  /** @internal The folder that the paths in its log are relative to. */
  get project(): string {
    return this.#state.project;
  }

  /** @internal The id of the latest entry. */
  get tip(): string | null {
    return this.#state.tip;
  }

  /** The file, which exists from the first message on. Empty for a session that is kept in memory. */
  get path(): string {
    return this.#storage.path;
  }

  /** Its name, or else the start of its first prompt. */
  get title(): string {
    const { name, firstPrompt } = this.#state.digester.digest;
    return name ?? firstPrompt ?? "";
  }

  append(entry: Entry): void {
    this.#writeDeferred();
    this.#write(entry, this.#state.tip);
  }

  /** @internal Appends it when the journal is next used or closed, which shows that the process lived until then. */
  defer(entry: Entry): void {
    this.#state.deferred = entry;
  }

  /** @internal */
  appendForDisplay(entry: DisplayEntry): void {
    this.#writeDeferred();
    this.#write(entry, this.#state.tip);
  }

  /** An empty name takes the old one away. */
  rename(name: string): void {
    this.#write({ type: "name", name: oneLine(name) }, this.#state.tip);
  }

  /** Waits until the disk has everything. Entries survive a killed process without this, but not a power cut. */
  sync(): void {
    this.#storage.sync();
  }

  close(): void {
    this.#writeDeferred();
    this.#storage.close();
  }

  /** A journal for a sub-agent. It is never listed or totalled, and is removed with this one. */
  child(): SessionJournal {
    const header = newHeader(this.#state.project, { childOf: this.id });
    return SessionJournal.start(header, this.#storage.child(`${sessionId(header)}.jsonl`));
  }

  /** Every turn of every branch. */
  async points(): Promise<Point[]> {
    return pointsOf(await this.tree());
  }

  /** @internal The messages that `moveTo(point)` would leave behind. */
  async leftBehind(point: string | null): Promise<Message[]> {
    const tree = await this.tree();
    return messagesLeft(tree, endOfTurn(tree, point));
  }

  /** Goes on from the end of the turn `point`, or from the very start for null. Returns the new history. */
  async moveTo(point: string | null): Promise<Entry[]> {
    const tree = await this.tree();
    return this.moveToNode(tree, endOfTurn(tree, point));
  }

  /** @internal */
  tree(): Promise<Tree> {
    this.#writeDeferred();
    return Tree.read(this.#storage);
  }

  /** @internal `note` is stored in the same write as the move, so neither is found without the other. */
  moveToNode(tree: Tree, target: TreeNode | undefined, note?: Entry): Entry[] {
    const history = tree.history(target);
    if (this.#state.held) return history;
    const messages = tree.pathTo(target).filter((node) => node.type === "message").length;
    const notes = note ? [note] : [];
    this.#write({ type: "move", messages }, target?.id ?? null, notes);
    return [...history, ...notes];
  }

  #writeDeferred(): void {
    const { deferred, tip } = this.#state;
    this.#state.deferred = undefined;
    if (deferred) orNothing(() => this.#write(deferred, tip));
  }

  #write(body: Body, parent: string | null, more: Body[] = []): void {
    const state = this.#state;
    const time = new Date().toISOString();
    let tip = parent;
    const lines = [body, ...more].map((one): Line => {
      const parentId = tip;
      tip = randomId();
      return { ...one, id: tip, parentId, time };
    });
    const text = lines.map(formatLine).join("");

    if (!state.held) {
      this.#storage.append(text);
    } else if (body.type === "message" || body.type === "compaction") {
      this.#storage.begin([state.held.join("") + text]);
      state.held = undefined;
    } else {
      state.held.push(text);
    }
    state.tip = tip;

    const digest = lines.map((line) => state.digester.after(line, text.length / lines.length)).at(-1);
    // A digest only saves readers time, so an entry that is stored must not fail for want of one.
    if (digest && !state.held) orNothing(() => this.#storage.append(digest));
  }
}
