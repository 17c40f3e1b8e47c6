import type { NumberedEvent } from "./event-log.ts";
import type { Snapshot, SnapshotOptions } from "./options.ts";
import type { Question } from "./questions.ts";

/** What a session is doing, as far as its events do not say. */
export interface Activity {
  busy: boolean;
  /** Text that the model has not read. Once the session is idle it will not be sent, and `take_back` returns it. */
  queued: string[];
  /** The run that hosts the session, if that is another process. */
  run?: string;
  /** Why that run can only be watched and stopped from here. */
  refusal?: string;
  /** Why the last detached command failed. */
  failure?: { message: string; request_id?: string | number };
}

/** All that is needed to show a session live, whichever process hosts it. */
export interface Feed {
  /** Added to an event's number, it makes an id that no other feed has had. If it changes, take a new snapshot. */
  readonly start: number;
  readonly lastEventId: number;
  /** The number of the last event before the running turn or goal, if the feed was there by then. */
  readonly workStart?: number;
  readonly questions: Question[];
  readonly activity: Activity;
  snapshot(part: SnapshotOptions): Promise<Snapshot>;
  subscribe(options: { after: number; signal: AbortSignal }): AsyncIterable<NumberedEvent>;
  /** Calls `listener` when `activity` may have changed without an event. Returns the function that stops that. */
  onActivity(listener: () => void): () => void;
}

/** In microseconds, which pass faster than events come. So ids keep rising, even over a restart. */
export const newFeedStart = () => Math.round((performance.timeOrigin + performance.now()) * 1000);

/** A message as it was typed, without what was attached. */
export const typedPart = (text: string) => text.split("\n<attached ")[0] ?? "";
