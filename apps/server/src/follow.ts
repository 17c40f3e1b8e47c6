// The stream of a session's events.
import { HostError, type SnapshotOptions } from "@pi2/host";
import type { Feed } from "@pi2/host/pool";
import type { SessionEvent } from "@pi2/sdk";
import type { Context } from "hono";
import type { EventStream } from "./event-stream.ts";
import { hangUpOf, streamed } from "./exchange.ts";
import type { Env } from "./guards.ts";
import { Refusal } from "./refusal.ts";

/** For what changes without a word: a plugin's turn ends, or another pi2 writes to the session. */
const CHECK_MS = 1000;

const rewritesHistory = (event: SessionEvent) =>
  event.type === "ok" &&
  ["undo", "rewind", "redo", "move"].includes(event.for) &&
  !("dry_run" in event && event.dry_run);

const isMissed = (error: unknown) => error instanceof HostError && error.kind === "missed_events";

const gone = (why: string) => new Refusal(410, `${why} To start afresh, ask with ?view=all.`);
const foreign = () => gone("That event is from before the server was started, or before the session was last loaded.");

/** Calls `work` with the feed of whichever process has the session now. */
type Source = <Result>(work: (feed: Feed) => Promise<Result>) => Promise<Result>;

export function followSession(c: Context<Env>, source: Source): Promise<Response> {
  const view = c.req.query("view");
  const part = {
    last: view === "all" ? undefined : wholeNumber(view, '"view" must be a number of turns, or "all".'),
    messages: wholeNumber(c.req.query("messages"), '"messages" must be a number.'),
  };
  const header = c.req.header("last-event-id") || undefined;
  const lastId = wholeNumber(header, "Last-Event-ID must be the id of an event, which is a number.");
  const hungUp = hangUpOf(c);
  return streamed(c, async (stream) => {
    if (view === undefined) return source((feed) => new Follower(feed, stream, hungUp).sendEvents(lastId));
    for (let from = lastId, more = true; more && !hungUp.aborted; from = undefined)
      more = await source((feed) => new Follower(feed, stream, hungUp).sendView(part, from));
  });
}

function wholeNumber(text: string | undefined, refusal: string): number | undefined {
  if (text !== undefined && !/^\d+$/.test(text)) throw new Refusal(400, refusal);
  return text === undefined ? undefined : Math.min(Number(text), Number.MAX_SAFE_INTEGER);
}

class Follower {
  readonly #feed: Feed;
  readonly #stream: EventStream;
  readonly #hungUp: AbortSignal;
  readonly #start: number;
  /** The number of the last event that the client has. */
  #at?: number;
  #activity = "";

  constructor(feed: Feed, stream: EventStream, hungUp: AbortSignal) {
    this.#feed = feed;
    this.#stream = stream;
    this.#hungUp = hungUp;
    this.#start = feed.start;
  }

  /** Nothing but RPC events. A gap is an error. */
  async sendEvents(lastId: number | undefined): Promise<void> {
    const after = lastId === undefined ? this.#feed.workStart : lastId && this.#numberOf(lastId);
    if (after === undefined && lastId !== undefined) throw foreign();
    let end = after === undefined ? "missed" : await this.#follow(after, false);
    if (end === "missed" && lastId === undefined && !this.#stream.begun) {
      // The turn cannot be replayed, but whoever has come may be the one to answer.
      const { questions, lastEventId } = this.#feed;
      for (const question of questions) this.#stream.send(question, this.#start + lastEventId);
      end = await this.#follow(lastEventId, false);
    }
    if (end === "missed") throw gone("The events after that one are no longer kept.");
    if (end === "outdated") throw gone("Another pi2 has gone on with this session.");
  }

  /** A view unless events will do, and then the events and the activity. Resolves to whether another view is needed. */
  async sendView(part: SnapshotOptions, lastId: number | undefined): Promise<boolean> {
    let after = lastId === undefined ? undefined : this.#numberOf(lastId);
    if (after === undefined) {
      const { events, omitted, questions, lastEventId } = await this.#feed.snapshot(part);
      this.#stream.send({ type: "view", events, omitted, questions }, this.#start + lastEventId);
      after = lastEventId;
    }
    // When another process's run ends, its session is ours to show again.
    return (await this.#follow(after, true)) !== "ended" || this.#feed.activity.run !== undefined;
  }

  #numberOf(id: number): number | undefined {
    const number = id - this.#start;
    return number >= 0 && number <= this.#feed.lastEventId ? number : undefined;
  }

  async #follow(after: number, withViews: boolean): Promise<"ended" | "missed" | "outdated"> {
    const feed = this.#feed;
    const outdated = new AbortController();
    const check = () => {
      if (feed.start !== this.#start) outdated.abort();
      else if (withViews) this.#sendActivity();
    };
    this.#at = after;
    if (after === feed.lastEventId) this.#stream.begin();
    const timer = setInterval(check, CHECK_MS);
    const stopListening = feed.onActivity(check);
    try {
      check();
      const signal = AbortSignal.any([this.#hungUp, outdated.signal]);
      for await (const { id, event } of feed.subscribe({ after, signal })) {
        // The view stands for it. A client that lost its connection between the two would otherwise get no view.
        if (withViews && rewritesHistory(event)) return "outdated";
        this.#stream.send(event, this.#start + id);
        this.#at = id;
        if (withViews) this.#sendActivity();
        await this.#stream.drained();
      }
      return outdated.signal.aborted ? "outdated" : "ended";
    } catch (error) {
      if (isMissed(error)) return "missed";
      throw error;
    } finally {
      clearInterval(timer);
      stopListening();
    }
  }

  /** Only once the client has every event, or it would hear that a turn is over before it hears how. */
  #sendActivity(): void {
    if (this.#at !== this.#feed.lastEventId) return;
    const { activity } = this.#feed;
    const text = JSON.stringify(activity);
    if (text !== this.#activity) this.#stream.send({ type: "activity", ...activity });
    this.#activity = text;
  }
}
