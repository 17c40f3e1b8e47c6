// What is kept of a channel and its threads:
//   channels/ID-RANDOM/own/       MEMORY.md, skills/, files/ and cache/, which its sessions can read
//   channels/ID-RANDOM/threads/   a record and a checkout for each thread
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { SessionOptions } from "@pi2/sdk";
import type { ThreadPlace } from "./options.ts";
import { readRecord, writeRecord } from "./stored.ts";

export interface ThreadRecord extends ThreadPlace {
  /** Names its session and the folder of its checkout. */
  id: string;
  /** Its first order, which names its branch. */
  title: string;
  /** The `ts` up to which the model knows the thread. */
  seen?: string;
  /** Something was said since then that was no order. */
  overheard?: boolean;
  /** The latest orders that have been carried out. */
  finished: string[];
  /** Those that have been begun and are not finished, with how often, and the goal that each has started. */
  begun: Record<string, { times: number; goal?: string }>;
  /** Saved before it is posted, with the orders that it answers, so that a kill then starts no second turn. */
  lastAnswer?: { orders: string[]; text: string; hasChanges: boolean };
  /** For the model's next turn: what has happened outside its conversation. */
  notes: string[];
  choices: Pick<SessionOptions, "model" | "reasoning">;
  /** Oldest first, each with the id of its own session. */
  goals: { id: string; session: string }[];
  /** When its checkout was last used, unless that has been shrunk since. */
  usedAt?: number;
}

export const randomId = () => randomBytes(8).toString("hex");
export const namesIn = (folder: string) =>
  statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
const safe = (id: string) => id.replace(/[^\w.]|^\./g, "_");

export class Channel {
  readonly #folder: string;

  private constructor(root: string, name: string) {
    this.#folder = join(root, "channels", name);
  }

  static all(root: string): Channel[] {
    return namesIn(join(root, "channels")).map((name) => new Channel(root, name));
  }

  static find(root: string, id: string): Channel | undefined {
    const name = namesIn(join(root, "channels")).find((name) => name.startsWith(`${safe(id)}-`));
    return name === undefined ? undefined : new Channel(root, name);
  }

  /** The random part keeps another channel's model from making a link to it, which pi2 or git might follow. */
  static open(root: string, id: string): Channel {
    const channel = Channel.find(root, id) ?? new Channel(root, `${safe(id)}-${randomId()}`);
    mkdirSync(channel.skills, { recursive: true, mode: 0o700 });
    return channel;
  }

  get own(): string {
    return join(this.#folder, "own");
  }

  get memory(): string {
    return join(this.own, "MEMORY.md");
  }

  get skills(): string {
    return join(this.own, "skills");
  }

  get files(): string {
    return join(this.own, "files");
  }

  checkoutOf({ id }: ThreadRecord): string {
    return join(this.#folder, "threads", id);
  }

  has(thread: string): boolean {
    return existsSync(this.#fileOf(thread));
  }

  threads(): string[] {
    return namesIn(join(this.#folder, "threads")).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);
  }

  read(thread: string): ThreadRecord | undefined {
    return readRecord(this.#fileOf(thread));
  }

  write(record: ThreadRecord): void {
    writeRecord(this.#fileOf(record.thread), record);
  }

  #fileOf(thread: string): string {
    return join(this.#folder, "threads", `${safe(thread)}.json`);
  }
}

export function newRecord({ channel, thread }: ThreadPlace): ThreadRecord {
  return { channel, thread, id: randomId(), title: "", finished: [], begun: {}, notes: [], choices: {}, goals: [] };
}
