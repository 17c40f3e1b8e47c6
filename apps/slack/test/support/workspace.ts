// What the simulated Slack holds: channels, their messages, and files.
import { EventEmitter } from "node:events";

export const BOT = { user: "U0BOT", id: "B0BOT", app: "A0APP", team: "T0TEAM" };

export interface Block {
  type: string;
  block_id?: string;
  text?: { type: string; text: string; verbatim?: boolean };
  elements?: {
    type: string;
    action_id?: string;
    value?: string;
    style?: string;
    text: { type: string; text: string };
  }[];
}

export interface StoredFile {
  id: string;
  name: string;
  mimetype: string;
  size: number;
  url_private_download?: string;
  data?: Buffer;
}

export interface StoredMessage {
  channel: string;
  ts: string;
  thread_ts?: string;
  user: string;
  /** In Slack's formatting, with its escapes. */
  text: string;
  subtype?: string;
  bot_id?: string;
  blocks?: Block[];
  files?: StoredFile[];
  /** The texts that edits have replaced, oldest first. */
  earlier: string[];
}

export class Workspace extends EventEmitter<{ message: [StoredMessage] }> {
  /** The bot is a member of each. An id that starts with D is a direct conversation, and with G a private channel. */
  readonly channels = new Map<string, StoredMessage[]>();
  readonly files = new Map<string, StoredFile>();
  /** By user id. Any other id that starts with U has itself, in lower case, as its name. */
  readonly names = new Map([[BOT.user, "pi2"]]);
  readonly whispers: { channel: string; user: string; text: string }[] = [];
  readonly deleted: StoredMessage[] = [];
  /** All that a careful client never causes: a ping, an unfurl, a bad argument, a broken rate limit, a late ack. */
  readonly faults: string[] = [];
  /** Where it says to send the bytes of an upload, if not to itself. */
  uploadOrigin?: string;
  #microseconds = 0;
  #ids = 0;

  id(prefix: string): string {
    return `${prefix}${String(++this.#ids).padStart(8, "0")}`;
  }

  timestamp(): string {
    this.#microseconds = Math.max(this.#microseconds + 1, Date.now() * 1000);
    return String(this.#microseconds).replace(/\d{6}$/, ".$&");
  }

  store(fields: Omit<StoredMessage, "ts" | "earlier">): StoredMessage {
    const message = { ...fields, ts: this.timestamp(), earlier: [] };
    if (!this.channels.get(fields.channel)?.push(message)) this.channels.set(fields.channel, [message]);
    return message;
  }

  thread(channel: string, thread: string): StoredMessage[] {
    return this.channels.get(channel)?.filter(({ ts, thread_ts }) => ts === thread || thread_ts === thread) ?? [];
  }

  /** A message as Slack sends it. That of a thread's start says how the thread stands. */
  json({ channel, earlier: _, files, ...message }: StoredMessage): object {
    const replies = message.thread_ts ? [] : this.thread(channel, message.ts).slice(1);
    return {
      type: "message",
      ...message,
      files: files?.map(({ data: _, ...file }) => file),
      ...(replies.length > 0 && {
        thread_ts: message.ts,
        reply_count: replies.length,
        latest_reply: replies.at(-1)?.ts,
      }),
    };
  }
}

export const channelType = (id: string) => (id.startsWith("D") ? "im" : id.startsWith("G") ? "group" : "channel");
