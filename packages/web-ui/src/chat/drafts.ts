// What has been written and has not reached the model, kept in the browser. Every tab of it sees the same.
import { type Attachment, withoutKey } from "@pi2/client";
import { createStore, del, get, set, type UseStore } from "idb-keyval";
import { attempt, randomId } from "../base/helpers.ts";
import { type Draft, EMPTY_DRAFT } from "../parts/composer.ts";

/** A message that has left the box. The server holds it in memory only, until the model reads it. */
export interface Sent {
  id: string;
  draft: Draft;
  /** When it was sent, or taken by the server. */
  at: number;
  /** How many like it the conversation had before. */
  earlier: number;
}

interface Kept {
  draft: Draft;
  sent: Sent[];
}

const NOTHING: Kept = { draft: EMPTY_DRAFT, sent: [] };

/** By key, what storage would not take. */
const unstored = new Map<string, Kept>();
let database: UseStore | undefined;

/** Attachments are too large for localStorage. */
async function inDatabase<Result>(work: (store: UseStore) => Promise<Result>): Promise<Result | undefined> {
  database ??= attempt(() => createStore("pi2-attachments", "files"));
  return database && attempt(() => work(database as UseStore).catch(() => undefined));
}

const prefixOf = (server: string) => `pi2-draft ${server} `;
const attachmentsIn = ({ draft, sent }: Kept) =>
  [draft, ...sent.map((one) => one.draft)].flatMap((one) => one.attachments);

/** The text of each session of this server that has something unsent. */
export function unsentTexts(server: string): Map<string, string> {
  const prefix = prefixOf(server);
  const keys = attempt(() => Object.keys(localStorage))?.filter((key) => key.startsWith(prefix)) ?? [];
  const texts = keys.map((key) => {
    const text = attempt(() => {
      const { draft, sent } = JSON.parse(localStorage.getItem(key) ?? "") as Kept;
      return draft.text.trim() || draft.attachments[0]?.name || sent[0]?.draft.text;
    });
    return [key.slice(prefix.length), text ?? ""] as const;
  });
  return new Map(texts.filter(([, text]) => text));
}

/** One session's draft, and its messages that are on their way. */
export class Drafts {
  readonly key: string;
  #kept = NOTHING;
  #stored: string | null = null;
  readonly #ids = new Map<Attachment, string>();
  /** Those whose data has not been read from the database. */
  readonly #hollow = new WeakSet<Attachment>();

  constructor(server: string, session: string) {
    this.key = prefixOf(server) + session;
  }

  get draft(): Draft {
    return this.#read().draft;
  }

  set draft(draft: Draft) {
    this.#write({ ...this.#read(), draft });
  }

  get sent(): readonly Sent[] {
    return this.#read().sent;
  }

  /** Adds it, or replaces the one with its id. */
  keep(one: Sent): void {
    const { draft, sent } = this.#read();
    const known = sent.some(({ id }) => id === one.id);
    this.#write({ draft, sent: known ? sent.map((other) => (other.id === one.id ? one : other)) : [...sent, one] });
  }

  forget(...ids: string[]): void {
    if (ids.length > 0) this.#write({ ...this.#read(), sent: this.sent.filter(({ id }) => !ids.includes(id)) });
  }

  /** Puts these back in the box, in their order and before what is there. */
  giveBack(returned: readonly Pick<Sent, "id" | "draft">[]): void {
    if (returned.length === 0) return;
    const all = [...returned.map(({ draft }) => draft), this.draft];
    const draft = {
      ...(all.find(({ isGoal }) => isGoal) ?? this.draft),
      text: all.flatMap(({ text }) => withoutKey(text) || []).join("\n"),
      attachments: all.flatMap(({ attachments }) => attachments),
    };
    this.#write({ draft, sent: this.sent.filter(({ id }) => !returned.some((one) => one.id === id)) });
  }

  /** Gives the draft's attachments their data. */
  async complete({ attachments }: Draft): Promise<void> {
    for (const attachment of attachments) {
      if (this.#hollow.has(attachment)) await this.#fill(attachment);
      if (this.#hollow.has(attachment))
        throw new Error(`This browser no longer has ${attachment.name}. Remove it, and attach it again.`);
    }
  }

  async #fill(attachment: Attachment): Promise<void> {
    const data = await inDatabase((store) => get<string>(this.#ids.get(attachment) ?? "", store));
    if (data === undefined) return;
    attachment.data = data;
    this.#hollow.delete(attachment);
  }

  #read(): Kept {
    const inMemory = unstored.get(this.key);
    if (inMemory) return inMemory;
    const stored = attempt(() => localStorage.getItem(this.key)) ?? null;
    if (stored === this.#stored) return this.#kept;
    const revive = (name: string, value: unknown) =>
      name === "attachments" ? (value as Attachment[]).map((one) => this.#load(one)) : value;
    const kept = attempt(() => JSON.parse(stored ?? "", revive) as Kept);
    this.#stored = stored;
    this.#kept = typeof kept?.draft?.text === "string" && Array.isArray(kept.sent) ? kept : NOTHING;
    return this.#kept;
  }

  #write(kept: Kept): void {
    this.#kept = kept;
    const used = attachmentsIn(kept);
    const replace = (name: string, value: unknown) => {
      if (name === "attachments") return (value as Attachment[]).map((one) => this.#save(one));
      return name === "text" ? withoutKey(value as string) : value;
    };
    const isEmpty = !kept.draft.text && !kept.draft.until && !kept.draft.isGoal && used.length + kept.sent.length === 0;
    unstored.set(this.key, kept);
    attempt(() => {
      const stored = isEmpty ? null : JSON.stringify(kept, replace);
      if (stored) localStorage.setItem(this.key, stored);
      else localStorage.removeItem(this.key);
      this.#stored = stored;
      unstored.delete(this.key);
    });
    // Later, since a message leaves the box a moment before it is kept as sent.
    queueMicrotask(() => this.#dropUnused());
  }

  /** In storage, `data` is the key of the data in the database. */
  #save(attachment: Attachment): Attachment {
    let id = this.#ids.get(attachment);
    if (!id) {
      const key = randomId();
      this.#ids.set(attachment, key);
      inDatabase((store) => set(key, attachment.data, store));
      id = key;
    }
    return { name: attachment.name, data: id };
  }

  #load({ name, data: id }: Attachment): Attachment {
    for (const [known, key] of this.#ids) if (key === id) return known;
    const attachment = { name, data: "" };
    this.#ids.set(attachment, id);
    this.#hollow.add(attachment);
    this.#fill(attachment);
    return attachment;
  }

  #dropUnused(): void {
    const used = attachmentsIn(this.#kept);
    for (const [attachment, id] of this.#ids) {
      if (used.includes(attachment)) continue;
      this.#ids.delete(attachment);
      inDatabase((store) => del(id, store));
    }
  }
}
