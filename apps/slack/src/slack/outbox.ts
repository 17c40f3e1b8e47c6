// All that the bot says goes through here: masked, formatted, in a thread's order, and once.
import { createHash, randomUUID } from "node:crypto";
import { UsageError } from "@pi2/sdk";
import type { KnownBlock } from "@slack/web-api";
import type { Api, CallOptions } from "./api.ts";
import type { Files } from "./files.ts";
import { format, formatShort, PART_LENGTH } from "./format.ts";
import type { RawMessage, Reader } from "./reader.ts";
import type { Button, MessageId, Place, PostOptions, Upload } from "./types.ts";

/** A longer text is uploaded. */
const MOST_PARTS = 4;
const NO_PARSING = { parse: "none", link_names: false } as const;

export interface Content {
  markdown: string;
  buttons?: Button[];
}
type Turn = Pick<CallOptions<never>, "priority" | "signal">;

export class Outbox {
  readonly #api: Api;
  readonly #reader: Reader;
  readonly #files: Files;
  readonly #redact: (text: string) => string;
  /** The last piece of work for each thread, or message, that has any. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(api: Api, reader: Reader, files: Files, redact: (text: string) => string) {
    this.#api = api;
    this.#reader = reader;
    this.#files = files;
    this.#redact = redact;
  }

  post(place: Place, markdown: string, buttons?: Button[], once?: PostOptions["once"]): Promise<MessageId> {
    return this.#inOrder(`${place.channel} ${place.thread}`, async () => {
      const key = once?.key ?? randomUUID();
      const idOf = (part: number | "last") => createHash("sha256").update(`${key} ${part}`).digest("hex");
      const sent = async (id: string) => (once?.again ? this.#find(place, hasId(id)) : undefined);
      const ts = await sent(idOf("last"));
      if (ts) return { channel: place.channel, ts };
      const parts = await this.#parts(place, this.#redact(markdown));
      const last = parts.pop() ?? "…";
      for (const [at, text] of parts.entries())
        if (!(await sent(idOf(at)))) await this.#send(place, idOf(at), () => ({ text }));
      return this.#send(place, idOf("last"), () => ({ text: last, buttons }));
    });
  }

  edit(message: MessageId, markdown: string, buttons?: Button[]): Promise<void> {
    const key = `edit ${message.channel} ${message.ts}`;
    return this.#inOrder(key, () => this.editLatest(message, () => ({ markdown, buttons })));
  }

  whisper({ channel, thread: thread_ts }: Place, user: string, markdown: string): Promise<void> {
    const args = { channel, thread_ts, user, text: formatShort(this.#redact(markdown)), ...NO_PARSING };
    // It is in no history, so after a failure there is no telling whether it has arrived.
    return this.#inOrder(`whisper ${user}`, async () => {
      await this.#api.call("chat.postEphemeral", (web) => web.chat.postEphemeral(args), { tries: 1 });
    });
  }

  upload(place: Place, file: Upload): Promise<void> {
    return this.#inOrder(`${place.channel} ${place.thread}`, () => this.#upload(place, file));
  }

  /** Posts one short message, with the content that it has when its turn comes. */
  postLatest(place: Place, content: () => Content, turn?: Turn): Promise<MessageId> {
    return this.#send(place, randomUUID(), () => this.#short(content()), turn);
  }

  async editLatest({ channel, ts }: MessageId, content: () => Content, turn?: Turn): Promise<void> {
    const args = () => ({ channel, ts, ...layOut(randomUUID(), this.#short(content())) });
    await this.#api.call("chat.update", (web) => web.chat.update(args()), turn);
  }

  async remove({ channel, ts }: MessageId, turn?: Turn): Promise<void> {
    await this.#api.call("chat.delete", (web) => web.chat.delete({ channel, ts }), turn);
  }

  async drained(): Promise<void> {
    while (this.#queues.size > 0) await Promise.all(this.#queues.values());
  }

  #short({ markdown, buttons }: Content) {
    return { text: formatShort(this.#redact(markdown)), buttons };
  }

  async #parts(place: Place, markdown: string): Promise<string[]> {
    const parts = markdown.length <= MOST_PARTS * PART_LENGTH ? format(markdown, { links: true }) : undefined;
    if (parts && parts.length <= MOST_PARTS) return parts;
    try {
      await this.#upload(place, { name: "message.md", data: markdown });
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      // A workspace can forbid uploads.
      return format(markdown, { links: true });
    }
    const start = formatShort(markdown.slice(0, PART_LENGTH / 6));
    return [`${start}\n…\n_This is only the start. The whole text is in message.md, above._`];
  }

  /** The message bears an id of ours, by which it is found if Slack's answer is lost. */
  async #send(place: Place, id: string, content: () => Formatted, turn?: Turn): Promise<MessageId> {
    const { channel, thread: thread_ts } = place;
    const args = () => ({ channel, thread_ts, ...layOut(id, content()), unfurl_links: false, unfurl_media: false });
    const ts = await this.#api.call("chat.postMessage", async (web) => (await web.chat.postMessage(args())).ts ?? "", {
      ...turn,
      channel,
      findEffect: () => this.#find(place, hasId(id)),
    });
    return { channel, ts };
  }

  async #upload(place: Place, { name, data }: Upload): Promise<void> {
    // Keys are ASCII, and Latin-1 gives every other byte back as it was.
    const bytes = Buffer.from(this.#redact(Buffer.from(data).toString("latin1")), "latin1");
    if (bytes.length === 0) throw new UsageError("The file is empty, and Slack takes no empty file.");
    const filename = this.#redact(name.toWellFormed()).replace(/[<>\p{Cc}]/gu, "_") || "file";
    const id = await this.#files.store(filename, bytes);
    const { channel: channel_id, thread: thread_ts } = place;
    const where = thread_ts ? { channel_id, thread_ts } : { channel_id };
    await this.#api.call<unknown>(
      "files.completeUploadExternal",
      (web) => web.files.completeUploadExternal({ files: [{ id }], ...where }),
      { findEffect: () => this.#find(place, ({ files }) => files?.[0]?.id === id) },
    );
  }

  /** The `ts` of a recent message. */
  async #find({ channel, thread }: Place, isIt: (raw: RawMessage) => boolean): Promise<string | undefined> {
    if (thread) return (await this.#reader.replies({ channel, thread })).find(isIt)?.ts;
    for await (const page of this.#reader.history(channel, {})) return page.find(isIt)?.ts;
    return undefined;
  }

  #inOrder<Value>(key: string, work: () => Promise<Value>): Promise<Value> {
    const result = (this.#queues.get(key) ?? Promise.resolve()).then(work);
    const over: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.#queues.get(key) === over && this.#queues.delete(key));
    this.#queues.set(key, over);
    return result;
  }
}

const hasId = (id: string) => (raw: RawMessage) => raw.blocks?.[0]?.block_id === id;

interface Formatted {
  text: string;
  buttons?: Button[];
}

/** `verbatim` keeps Slack from making mentions and links of plain words. `text` is for notifications. */
function layOut(block_id: string, { text, buttons = [] }: Formatted) {
  const blocks: KnownBlock[] = [
    { type: "section", block_id, expand: true, text: { type: "mrkdwn", text, verbatim: true } },
  ];
  const elements = buttons.slice(0, 25).map(({ label, value, style }, index) => ({
    type: "button" as const,
    action_id: `button-${index}`,
    text: { type: "plain_text" as const, text: shorten(label.trim() || "…", 75) },
    value,
    style,
  }));
  if (elements.length > 0) blocks.push({ type: "actions", elements });
  return { text, blocks, ...NO_PARSING };
}

const shorten = (text: string, most: number) =>
  (text.length > most ? `${text.slice(0, most - 1)}…` : text).toWellFormed();
