import type { SessionEvent } from "@pi2/sdk";
import { EventLog } from "./event-log.ts";
import { type Activity, type Feed, newFeedStart, typedPart } from "./feed.ts";
import type { Snapshot, SnapshotOptions } from "./options.ts";
import { isQuestion, type Question, settles } from "./questions.ts";
import type { RunStatus } from "./runs/protocol.ts";
import { isUnderWay } from "./runs/record.ts";

const KEPT_EVENTS = 4096;

/** What is needed of the `RunClient` of `@pi2/client`. */
interface Link {
  readonly status: RunStatus;
  readonly closed: Promise<void>;
  onStatus(listener: () => unknown): () => void;
  attach(
    part: SnapshotOptions,
    show: (snapshot: Snapshot) => void,
    hear: (event: SessionEvent) => unknown,
  ): Promise<void>;
  close(): void;
}

/** The feed of a run in another process. It ends with the run's work, so that it does not keep that process alive. */
export class RunFeed implements Feed {
  readonly start = newFeedStart();
  readonly #link: Link;
  readonly #log = new EventLog(KEPT_EVENTS);
  #questions: Question[] = [];
  /** The run takes one `attach` at a time. */
  #attaching: Promise<unknown> = Promise.resolve();

  /** `refusal` says why the run may only be watched, if that is so. */
  static async open(link: Link, refusal: (status: RunStatus) => string | undefined): Promise<RunFeed> {
    const feed = new RunFeed(link, refusal);
    await feed.snapshot({ last: 0 });
    return feed;
  }

  readonly #refusal: (status: RunStatus) => string | undefined;

  private constructor(link: Link, refusal: (status: RunStatus) => string | undefined) {
    this.#link = link;
    this.#refusal = refusal;
    const { id } = link.status.run;
    link.onStatus(() => {
      const { run, busy } = link.status;
      if (run.id !== id || !(busy || isUnderWay(run))) link.close();
    });
    void link.closed.then(() => this.#log.end());
  }

  get lastEventId(): number {
    return this.#log.lastId;
  }

  get questions(): Question[] {
    return this.#questions;
  }

  get activity(): Activity {
    const { status } = this.#link;
    const { steering, followUps } = status.state.queued;
    const queued = [...steering, ...followUps].map(typedPart);
    return { busy: status.busy, queued, run: status.run.id, refusal: this.#refusal(status) };
  }

  snapshot(part: SnapshotOptions): Promise<Snapshot> {
    return new Promise((resolve, reject) => {
      const show = (snapshot: Snapshot) => {
        this.#questions = snapshot.questions;
        resolve({ ...snapshot, lastEventId: this.lastEventId });
      };
      this.#attaching = this.#attaching.then(() => this.#link.attach(part, show, this.#hear)).catch(reject);
    });
  }

  subscribe: Feed["subscribe"] = ({ after, signal }) => this.#log.read(after, signal);

  onActivity: Feed["onActivity"] = (listener) => this.#link.onStatus(listener);

  readonly #hear = (event: SessionEvent): void => {
    if (isQuestion(event)) this.#questions = [...this.#questions, event];
    else if (this.#questions.length > 0) this.#questions = this.#questions.filter((open) => !settles(event, open));
    this.#log.append(event);
  };
}
