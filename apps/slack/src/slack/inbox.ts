// Gives the bot each message that is for it, once: however often Slack sends it, and even if Slack never does.
import { join } from "node:path";
import { type Api, causeOf } from "./api.ts";
import { catchUp } from "./catch-up.ts";
import type { Outbox } from "./outbox.ts";
import { byTime, isSaid, type RawMessage, type Reader } from "./reader.ts";
import { StoredMap } from "./stored-map.ts";
import type { Listener, Place } from "./types.ts";

/** Slack's events are not quite in order, so a search for missed ones starts this many seconds early. */
const OVERLAP = 15;
/** How many seconds a handled message is remembered. Slack may deliver one up to a day late. */
const REMEMBERED = 48 * 3600;
/** After a reconnection, a reply waits this long for earlier ones that were missed. */
const HOLD_MS = 5000;
/** A message that was in hand at this many crashes may be their cause. */
const MOST_STARTS = 3;
const MOST_THREADS = 1000;

interface Waiting extends RawMessage {
  channel: string;
  /** How many processes have begun on it. */
  starts: number;
}

interface ClickPayload {
  type?: string;
  user?: { id?: string };
  channel?: { id?: string };
  message?: RawMessage;
  actions?: { value?: string; action_ts?: string }[];
}

export interface InboxOptions {
  folder: string;
  api: Api;
  reader: Reader;
  outbox: Outbox;
  listener: Listener;
  log(line: string): void;
}

const keyOf = (channel: string, ts: string) => `${channel} ${ts}`;
const placeOf = (channel: string, { ts, thread_ts = ts }: RawMessage) => ({ channel, thread: thread_ts });
const threadKey = (message: Waiting) => keyOf(message.channel, message.thread_ts ?? message.ts);

export class Inbox {
  readonly #options: InboxOptions;
  /** Those that the bot has not finished with, and those that it has. */
  readonly #waiting: StoredMap<Waiting>;
  readonly #done: StoredMap<number>;
  /** For each thread, the time of the message that brought the bot in, and of the last one for it. */
  readonly #threads: StoredMap<{ first: number; last: number }>;
  /** `firstStart`, before which nothing is looked for; and `complete`, up to which nothing was missed. */
  readonly #times: StoredMap<number>;
  readonly #begun = new Set<string>();
  readonly #queues = new Map<string, Promise<void>>();
  readonly #clicks = new Set<string>();
  /** Replies that were not for the bot when they came, but would be after a mention that was missed. */
  #undecided: [string, RawMessage][] = [];
  #newest = 0;
  #state: "down" | "catching up" | "up" | "stopped" | "closed" = "down";
  #connections = 0;
  #catchingUp = Promise.resolve();

  constructor(options: InboxOptions) {
    const { folder, log } = options;
    this.#options = options;
    this.#waiting = new StoredMap(join(folder, "waiting.jsonl"), log);
    this.#done = new StoredMap(join(folder, "done.jsonl"), log);
    this.#threads = new StoredMap(join(folder, "threads.jsonl"), log);
    this.#times = new StoredMap(join(folder, "times.jsonl"), log);
    if (!this.#times.get("firstStart")) this.#times.set("firstStart", Date.now() / 1000);
  }

  /** Stores what an envelope holds, and leaves the work for after its ack. */
  receive(type: string, payload: unknown): void {
    if (type === "interactive") setImmediate(() => this.#click(payload as ClickPayload));
    const event = (payload as { event?: RawMessage & { type?: string; channel?: string } }).event;
    if (!event?.channel || !Number(event.ts) || (event.type !== "message" && event.type !== "app_mention")) return;
    const { channel, thread_ts } = event;
    const taken = this.#offer(channel, event);
    const doubtful = thread_ts !== undefined && this.#state !== "up";
    const deliver = () => this.#deliver(placeOf(channel, event));
    if (taken && doubtful) this.#options.api.sleep(HOLD_MS).then(deliver, () => {});
    else if (taken) setImmediate(deliver);
    else if (doubtful) this.#undecided.push([channel, event]);
    if (this.#state === "up") this.#completeTo(this.#newest);
  }

  onDown(): void {
    if (this.#listening) this.#state = "down";
  }

  onUp(): void {
    if (!this.#listening) return;
    // What an earlier process left is older than all that it missed.
    if (this.#connections === 0) this.#deliver();
    const connection = ++this.#connections;
    this.#state = "catching up";
    this.#catchingUp = this.#catchingUp.then(() => this.#catchUp(connection));
  }

  /** Hands over nothing more. What is in hand can still be finished. */
  stop(): void {
    this.#state = "stopped";
  }

  /** What is unfinished stays for the next process. An orderly end does not count as a crash. */
  close(): void {
    this.#state = "closed";
    for (const [key, message] of this.#waiting.entries())
      if (message.starts > 1) this.#waiting.set(key, { ...message, starts: 1 });
  }

  get #listening(): boolean {
    return this.#state !== "stopped" && this.#state !== "closed";
  }

  async #catchUp(connection: number): Promise<void> {
    const { reader, listener, log } = this.#options;
    const current = () => this.#state === "catching up" && connection === this.#connections;
    if (!current()) return;
    const newest = this.#newest;
    try {
      await catchUp({
        reader,
        log,
        since: Math.max(this.#times.get("firstStart") ?? 0, (this.#times.get("complete") ?? 0) - OVERLAP),
        threadsIn: (channel) =>
          this.#threads
            .entries()
            .flatMap(([key]) => (key.startsWith(`${channel} `) ? key.slice(channel.length + 1) : []))
            .filter((thread) => listener.follows({ channel, thread })),
        onFound: (channel, messages) => {
          if (!this.#listening) return;
          for (const raw of messages) this.#offer(channel, raw);
          if (messages[0]) this.#deliver(placeOf(channel, messages[0]));
        },
      });
    } catch (error) {
      if (!current()) return;
      log(`Cannot look for missed messages, and tries again in a minute. ${causeOf(error)}`);
      this.#options.api.sleep(60_000).then(
        () => current() && this.onUp(),
        () => {},
      );
      return;
    }
    if (!this.#listening) return;
    for (const [channel, raw] of this.#undecided) this.#offer(channel, raw);
    // If the connection broke meanwhile, only what was said before this search began is sure to have been seen.
    this.#completeTo(current() ? this.#newest : newest);
    if (!current()) return;
    this.#undecided = [];
    this.#state = "up";
    this.#deliver();
  }

  /** Stores the message if it is for the bot, and new. */
  #offer(channel: string, raw: RawMessage): boolean {
    const { reader, listener } = this.#options;
    const { ts, thread_ts, user, text, files, attachments } = raw;
    const [key, time] = [keyOf(channel, ts), Number(ts)];
    this.#newest = Math.max(this.#newest, time);
    if (!isSaid(raw) || reader.senderOf(raw) !== "person") return false;
    if (this.#waiting.get(key) || this.#done.get(key) || time < (this.#times.get("complete") ?? 0) - REMEMBERED)
      return false;

    const message = { channel, ts, thread_ts, user, text, files, attachments, starts: 0 };
    const thread = threadKey(message);
    const known = this.#threads.get(thread);
    const inThread =
      listener.follows(placeOf(channel, raw)) || this.#waiting.entries().some(([, one]) => threadKey(one) === thread);
    const addressed = isDirect(channel) || reader.mentionsBot(raw);
    if (!addressed && !(inThread && time > (known?.first ?? 0))) return false;
    const first = inThread ? Math.min(known?.first ?? Number(thread_ts ?? ts), time) : time;
    this.#waiting.set(key, message);
    this.#threads.set(thread, { first, last: Math.max(known?.last ?? 0, time) });
    return true;
  }

  /** Hands over what waits in a thread, or in all. */
  #deliver(place?: Required<Place>): void {
    const ready = this.#waiting
      .entries()
      .filter(
        ([key, one]) => !this.#begun.has(key) && (!place || threadKey(one) === keyOf(place.channel, place.thread)),
      )
      .sort(([, a], [, b]) => byTime(a, b));
    for (const [key, message] of ready) {
      const thread = threadKey(message);
      this.#begun.add(key);
      const queue = (this.#queues.get(thread) ?? Promise.resolve())
        .then(() => this.#begin(key, message))
        .finally(() => this.#queues.get(thread) === queue && this.#queues.delete(thread));
      this.#queues.set(thread, queue);
    }
  }

  /** Resolves when the bot has been given the message. */
  async #begin(key: string, waiting: Waiting): Promise<void> {
    const { reader, listener } = this.#options;
    const { channel, starts } = waiting;
    const message = await reader.message(channel, waiting);
    if (!this.#listening) return;
    this.#waiting.set(key, { ...waiting, starts: starts + 1 });
    const handle = async () => {
      if (starts >= MOST_STARTS)
        throw new Error(`pi2 ended ${starts} times while at work on this, and has given it up.`);
      const mentioned = reader.mentionsBot(waiting);
      await listener.onMessage({ ...message, direct: isDirect(channel), mentioned, again: starts > 0 });
    };
    void handle()
      .catch((error) => this.#report(placeOf(channel, waiting), error))
      .then(() => {
        if (this.#state === "closed") return;
        this.#done.set(key, Number(waiting.ts));
        this.#waiting.delete(key);
        this.#begun.delete(key);
      });
  }

  #click({ type, user, channel, message, actions }: ClickPayload): void {
    const { value, action_ts } = actions?.[0] ?? {};
    if (type !== "block_actions" || !user?.id || !channel?.id || !message || value === undefined) return;
    const key = keyOf(user.id, action_ts ?? "");
    if (this.#clicks.has(key) || !this.#listening) return;
    this.#clicks.add(key);
    setTimeout(() => this.#clicks.delete(key), 600_000).unref();
    const place = placeOf(channel.id, message);
    this.#options.listener
      .onClick({ ...place, ts: message.ts, user: user.id, value })
      .catch((error) => this.#report(place, error));
  }

  async #report(place: Place, error: unknown): Promise<void> {
    if (this.#state === "closed") return;
    const cause = error instanceof Error ? error.message : String(error);
    this.#options.log(`In ${place.channel}: ${cause}`);
    await this.#options.outbox.post(place, `That failed: ${cause}`).catch(() => {});
  }

  /** Also forgets, once an hour, what can no longer come again. */
  #completeTo(time: number): void {
    const before = this.#times.get("complete") ?? 0;
    if (time < before + 1) return;
    this.#times.set("complete", time);
    if (Math.floor(time / 3600) === Math.floor(before / 3600)) return;
    for (const [key, sent] of this.#done.entries()) if (sent < time - REMEMBERED) this.#done.delete(key);
    const byUse = this.#threads.entries().sort(([, a], [, b]) => b.last - a.last);
    for (const [key] of byUse.slice(MOST_THREADS)) this.#threads.delete(key);
  }
}

const isDirect = (channel: string) => channel.startsWith("D");
