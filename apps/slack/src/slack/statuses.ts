// Status messages. The whole workspace has 50 edits a minute, so they get what answers and questions leave.
import { causeOf, Refused } from "./api.ts";
import type { Content, Outbox } from "./outbox.ts";
import type { StoredMap } from "./stored-map.ts";
import type { MessageId, Place, Status } from "./types.ts";

/** While this many wait for their last edit, no new one is posted, or they could pile up without end. */
const MOST_ENDING = 10;
const INTERRUPTED = "Interrupted: pi2 stopped while it was at work.";

export class Statuses {
  readonly #outbox: Outbox;
  /** Those that are shown and have not ended, with their last text if that is known. Without one, they are deleted. */
  readonly #open: StoredMap<MessageId & { last?: string }>;
  readonly #log: (line: string) => void;
  readonly #ending = new Set<Promise<void>>();

  constructor(outbox: Outbox, open: StoredMap<MessageId & { last?: string }>, log: (line: string) => void) {
    this.#outbox = outbox;
    this.#open = open;
    this.#log = log;
  }

  /** Ends those that an earlier process has left. */
  endLeftovers(): void {
    for (const [, { last, ...message }] of this.#open.entries()) void this.#track(this.#finish(message, last));
  }

  /** Has the next process replace a message's text and buttons with `last`, unless `forget` is called first. */
  endAfterKill(message: MessageId, last: string): void {
    this.#open.set(keyOf(message), { ...message, last });
  }

  forget(message: MessageId): void {
    this.#open.delete(keyOf(message));
  }

  start(place: Place): Status {
    const ended = new AbortController();
    const turn = { priority: "idle", signal: ended.signal } as const;
    let latest: Content = { markdown: "" };
    let shown = "";
    let message: MessageId | undefined;
    let showing: Promise<void> | undefined;
    const take = () => {
      shown = JSON.stringify(latest);
      return latest;
    };

    const show = async () => {
      while (!message && !ended.signal.aborted && this.#ending.size >= MOST_ENDING) await Promise.race(this.#ending);
      if (!message) {
        message = await this.#outbox.postLatest(place, take, turn);
        this.#open.set(keyOf(message), { ...message, last: INTERRUPTED });
      }
      while (shown !== JSON.stringify(latest)) await this.#outbox.editLatest(message, take, turn);
      showing = undefined;
    };

    return {
      set: (markdown, buttons) => {
        latest = { markdown, buttons };
        // After a refusal, as when someone has deleted the message, `showing` stays set, and nothing more is tried.
        if (!showing && !ended.signal.aborted && shown !== JSON.stringify(latest))
          showing = show().catch((error) => this.#report(error));
      },
      end: async (markdown, { keep } = {}) => {
        if (ended.signal.aborted) return;
        ended.abort();
        const finish = async () => {
          if (message) await showing;
          if (message) await this.#finish(message, markdown);
          else if (keep && markdown) await this.#outbox.post(place, markdown).catch((error) => this.#report(error));
        };
        if (!message) await showing;
        await this.#track(finish());
      },
    };
  }

  async drained(): Promise<void> {
    while (this.#ending.size > 0) await Promise.all(this.#ending);
  }

  async #finish(message: MessageId, last: string | undefined): Promise<void> {
    const turn = { priority: "soon" } as const;
    this.#open.set(keyOf(message), { ...message, last });
    try {
      await (last
        ? this.#outbox.editLatest(message, () => ({ markdown: last }), turn)
        : this.#outbox.remove(message, turn));
    } catch (error) {
      this.#report(error);
      if (!(error instanceof Refused)) return;
    }
    this.#open.delete(keyOf(message));
  }

  #track(work: Promise<void>): Promise<void> {
    const tracked = work.finally(() => this.#ending.delete(tracked));
    this.#ending.add(tracked);
    return tracked;
  }

  #report(error: unknown): void {
    if (error instanceof Refused && error.reason !== "message_not_found") this.#log(causeOf(error));
  }
}

const keyOf = ({ channel, ts }: MessageId) => `${channel} ${ts}`;
