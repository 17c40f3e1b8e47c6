import type { Command, Mode, Session, SessionEvent, SessionOptions } from "@pi2/sdk";
import type { Question } from "./questions.ts";
import type { CreateSession } from "./session-handle.ts";

/** With `askByEvents`, questions stay open until a client answers them. */
export interface LiveSessionOptions extends SessionOptions {
  /** The highest mode that the session starts in, and that a command may set or need. */
  ceiling?: Mode;
  /** Asked about a question that no client can answer. With a reason, it is declined, and the model is told that. */
  declineUnattended?(question: Question): string | undefined;
  /** @internal */
  create?: CreateSession;
}

export interface Client {
  /** Hears each event as it happens. */
  onEvent?(event: SessionEvent): unknown;
  /** Hears the withdrawal of each question that a client has answered. */
  onAnswered?(withdrawal: SessionEvent): unknown;
  /** Called when `busy` may have changed, since a request has come or ended. */
  onBusy?(): unknown;
  /** It shows questions to someone who can answer them. */
  attended?: boolean;
  /** Answers with a promise while the client is behind. The model's stream and a command's output wait for it. */
  drained?(): Promise<void> | undefined;
}

export interface RequestOptions {
  /** Withdraws the request, or stops it if it has begun. Without one, a turn outlasts whoever asked for it. */
  signal?: AbortSignal;
  /** It is attached while the request runs. */
  client?: Client;
}

/** All that a client needs in order to show a session that it joins late. */
export interface Snapshot {
  /** The transcript, then what has happened in the running step, and the state of a running goal. */
  events: SessionEvent[];
  /** How many turns began before the first of them. */
  omitted: number;
  questions: Question[];
  busy: boolean;
  /** `subscribe({ after })` goes on from here, with no gap and nothing twice. */
  lastEventId: number;
}

/** How much of the transcript: the `last` turns, and of those at most so many `messages`. */
export type SnapshotOptions = Pick<Command<"transcript">, "last" | "messages">;

export type Run = Session["execute"];
