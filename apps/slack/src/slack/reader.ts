// Reads what was said in Slack, and turns it into plain messages.
import type { Api, CallOptions } from "./api.ts";
import type { Attachment, Message, Place, Search } from "./types.ts";

/** What pi2 uses of a message as Slack sends it. */
export interface RawMessage {
  ts: string;
  thread_ts?: string;
  latest_reply?: string;
  user?: string;
  username?: string;
  bot_id?: string;
  subtype?: string;
  text?: string;
  blocks?: { block_id?: string }[];
  attachments?: { is_share?: boolean; pretext?: string; title?: string; text?: string; fallback?: string }[];
  files?: {
    id: string;
    name?: string;
    mimetype?: string;
    size?: number;
    is_external?: boolean;
    url_private_download?: string;
  }[];
}

type ReadOptions = Pick<CallOptions<never>, "priority" | "signal">;
interface Page {
  messages?: unknown[];
  response_metadata?: { next_cursor?: string };
}

/** The others are notices, such as that someone has joined or edited a message. */
const SAID = [undefined, "file_share", "thread_broadcast", "me_message", "bot_message"];
const MARKUP = /<([^<>|]*)(?:\|([^<>]*))?>/g;
/** One search reads no more than this, so that it takes seconds and leaves some of the rate limit. */
const SEARCHED = { messages: 3000, threads: 20 };

export const isSaid = ({ subtype }: RawMessage) => SAID.includes(subtype);
export const byTime = (a: { ts: string }, b: { ts: string }) => Number(a.ts) - Number(b.ts);

export class Reader {
  readonly #api: Api;
  readonly #self: string;
  readonly #names = new Map<string, Promise<string>>();

  constructor(api: Api, self: string) {
    this.#api = api;
    this.#self = self;
  }

  senderOf({ user, bot_id }: RawMessage): Message["from"] {
    if (user === this.#self) return "this bot";
    return bot_id || !user || user === "USLACKBOT" ? "another bot" : "person";
  }

  mentionsBot({ text = "" }: RawMessage): boolean {
    return [...text.matchAll(MARKUP)].some(([, target]) => target === `@${this.#self}`);
  }

  userName(user: string): Promise<string> {
    const name =
      this.#names.get(user) ??
      this.#api
        .call("users.info", (web) => web.users.info({ user }), { tries: 2 })
        .then(({ user: found }) => found?.profile?.display_name || found?.profile?.real_name || found?.name || user)
        .then((name) => name.replace(/[\s\p{C}]+/gu, " ").trim())
        .catch(() => {
          this.#names.delete(user);
          return user;
        });
    this.#names.set(user, name);
    return name;
  }

  async timeZone(user: string): Promise<string | undefined> {
    return (await this.#api.call("users.info", (web) => web.users.info({ user }))).user?.tz;
  }

  async message(channel: string, raw: RawMessage): Promise<Message> {
    const { ts, thread_ts = ts, user = "", files = [] } = raw;
    const typed = this.#fullText(raw).replace(new RegExp(`^\\s*<@${this.#self}(\\|[^>]*)?>[:,]?\\s*`), "");
    const mentioned = [...new Set(typed.match(/(?<=<@)\w+/g))].slice(0, 20);
    const names = new Map(await Promise.all(mentioned.map(async (id) => [id, await this.userName(id)] as const)));
    const userName = user ? await this.userName(user) : "an app";
    const [from, text] = [this.senderOf(raw), plainText(typed, names).trim()];
    return { channel, ts, thread: thread_ts, user, userName, from, text, files: files.map(attachment) };
  }

  async *channels(): AsyncGenerator<string> {
    const args = { types: "public_channel,private_channel,im,mpim", exclude_archived: true, limit: 200 };
    let cursor: string | undefined;
    do {
      const page = await this.#api.call("users.conversations", (web) => web.users.conversations({ ...args, cursor }));
      yield* (page.channels ?? []).flatMap(({ id }) => id ?? []);
      cursor = page.response_metadata?.next_cursor;
    } while (cursor);
  }

  /** The messages in the channel itself, newest first, a page at a time. */
  history(channel: string, range: { oldest?: string; latest?: string }, options?: ReadOptions) {
    const args = { channel, ...range, limit: 500 };
    return pages((cursor) =>
      this.#api.call("conversations.history", (web) => web.conversations.history({ ...args, cursor }), options),
    );
  }

  /** A thread with its start, oldest first. */
  async replies({ channel, thread }: Required<Place>, oldest?: string, options?: ReadOptions): Promise<RawMessage[]> {
    const args = { channel, ts: thread, oldest, limit: 500 };
    const read = (cursor?: string) =>
      this.#api.call("conversations.replies", (web) => web.conversations.replies({ ...args, cursor }), options);
    // Each page repeats the start.
    const found = new Map<string, RawMessage>();
    for await (const page of pages(read)) for (const raw of page) found.set(raw.ts, raw);
    return [...found.values()].filter(({ ts }) => Number(ts) > Number(oldest ?? 0)).sort(byTime);
  }

  async thread(place: Required<Place>, after?: string): Promise<Message[]> {
    const said = (await this.replies(place, after)).filter(isSaid);
    return Promise.all(said.map((raw) => this.message(place.channel, raw)));
  }

  /** Slack's own search needs a person's token, and would cover every channel. */
  async search(channel: string, { query = "", before, limit = 20, signal }: Search) {
    const words = query.toLowerCase().split(/\s+/);
    const matches = (raw: RawMessage) => {
      const text = [plainText(this.#fullText(raw)), ...(raw.files ?? []).map(({ name }) => name)]
        .join(" ")
        .toLowerCase();
      return isSaid(raw) && words.every((word) => text.includes(word));
    };
    const found = new Map<string, RawMessage>();
    const result = async (searchedTo?: string) => {
      const newest = [...found.values()].sort(byTime).reverse();
      return { messages: await Promise.all(newest.map((raw) => this.message(channel, raw))), searchedTo };
    };
    const options = { priority: "idle", signal } as const;
    const read = { messages: 0, threads: 0, to: "" };
    for await (const page of this.history(channel, { latest: before }, options)) {
      for (const start of page) {
        if (found.size >= limit || read.messages >= SEARCHED.messages || read.threads >= SEARCHED.threads)
          return result(read.to);
        const thread = start.latest_reply && (await this.replies({ channel, thread: start.ts }, undefined, options));
        for (const raw of (thread || [start]).filter(matches).slice(-limit)) found.set(raw.ts, raw);
        read.messages++;
        if (thread) read.threads++;
        read.to = start.ts;
      }
    }
    return result();
  }

  /** An app's alert is mostly in its attachments, and so is a message that a person has forwarded. */
  #fullText(raw: RawMessage): string {
    const byPerson = this.senderOf(raw) === "person";
    const attached = (raw.attachments ?? [])
      .filter(({ is_share }) => is_share || !byPerson)
      .map(({ pretext, title, text, fallback = "" }) => [pretext, title, text].filter(Boolean).join("\n") || fallback)
      .map((text) => (byPerson ? `(Forwarded, as context only: ${JSON.stringify(text)})` : text));
    return [raw.text ?? "", ...attached].join("\n");
  }
}

async function* pages(read: (cursor?: string) => Promise<Page>): AsyncGenerator<RawMessage[]> {
  let cursor: string | undefined;
  do {
    const page = await read(cursor);
    yield (page.messages ?? []) as RawMessage[];
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
}

function attachment(file: NonNullable<RawMessage["files"]>[number]): Attachment {
  const { id, name = id, mimetype: mediaType = "application/octet-stream", size = 0 } = file;
  return { id, name, mediaType, size, url: file.is_external ? undefined : file.url_private_download };
}

/** The text as it was typed. Slack makes a link of anything that looks like an address, such as `app.py`. */
function plainText(text: string, names?: ReadonlyMap<string, string>): string {
  const replace = (_: string, target: string, label = "") => {
    const id = target.slice(1);
    if (target.startsWith("@")) return `@${names?.get(id) ?? (label || id)}`;
    if (target.startsWith("#")) return `#${label || id}`;
    if (target.startsWith("!")) return label || `@${id}`;
    const typed = [target, target.replace(/^(\w+:\/\/|mailto:|tel:)/, "")].includes(label);
    return !label ? target : typed ? label : `[${label}](${target})`;
  };
  return text.replace(MARKUP, replace).replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}
