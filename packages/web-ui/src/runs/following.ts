import { type Activity, messageOf, type WatchOptions } from "@pi2/client";
import type { Command, SessionEvent } from "@pi2/sdk";
import { html, nothing, type ReactiveController, type ReactiveControllerHost } from "lit";
import { onlyOnce, type Question } from "../parts/approval.ts";
import { Transcript } from "../parts/transcript.ts";

const LAST_MESSAGES = 20;
/** A goal may run for hours, and only its latest steps are shown. */
const MAX_ITEMS = 200;

interface Listener {
  /** Hears the events of a view too. */
  heard?(event: SessionEvent): void;
  /** It has all the events up to this. */
  settled?(activity: Activity): void;
}

/** The latest steps and open questions of a session. It holds a connection only while its element can be seen. */
export class Following implements ReactiveController {
  transcript = new Transcript();
  questions: Question[] = [];
  activity?: Activity;
  /** Why there is no connection. */
  problem = "";
  readonly #host: ReactiveControllerHost & HTMLElement;
  readonly #listener: Listener;
  #watch?: (options: WatchOptions) => Promise<void>;
  #watching?: AbortController;

  constructor(host: ReactiveControllerHost & HTMLElement, listener: Listener) {
    this.#host = host;
    this.#listener = listener;
    host.addController(this);
  }

  /** Without an argument, it follows nothing. */
  follow(watch?: (options: WatchOptions) => Promise<void>): void {
    [this.#watch, this.transcript, this.questions] = [watch, new Transcript(), []];
    [this.activity, this.problem] = [undefined, ""];
    this.#connect();
  }

  hostConnected(): void {
    document.addEventListener("visibilitychange", this.#connect);
    this.#connect();
  }

  hostDisconnected(): void {
    document.removeEventListener("visibilitychange", this.#connect);
    this.#watching?.abort();
  }

  /** The card of the oldest question. */
  card(respond: (command: Command<"permission" | "answer">) => unknown): unknown {
    const [first, ...more] = this.questions;
    if (!first) return nothing;
    const question = this.activity?.run ? onlyOnce(first) : first;
    return html`<pi2-approval .question=${question} .waiting=${more.length} .respond=${respond}></pi2-approval>`;
  }

  readonly #connect = (): void => {
    this.#watching?.abort();
    if (!this.#watch || document.hidden || !this.#host.isConnected) return;
    this.#watching = new AbortController();
    const { signal } = this.#watching;
    const say = (problem: string) => {
      if (!signal.aborted) this.problem = problem;
      this.#host.requestUpdate();
    };
    this.#watch({
      signal,
      last: 1,
      messages: LAST_MESSAGES,
      onView: ({ events, omitted, questions }) => {
        this.transcript = new Transcript(omitted);
        // A view has the running goal's start at its end, where it would look like the latest step.
        const starts = events.filter(({ type }) => type === "goal_start").slice(-1);
        for (const event of [...starts, ...events.filter(({ type }) => type !== "goal_start")]) this.#hear(event);
        this.questions = questions;
      },
      onEvent: (event) => {
        this.#hear(event);
        if (event.type === "turn_end" && this.transcript.items.length > MAX_ITEMS) this.#connect();
      },
      onActivity: (activity) => {
        this.activity = activity;
        if (!activity.busy) this.questions = [];
        this.#listener.settled?.(activity);
        say("");
      },
      onConnection: (connected, problem) => connected || say(`${problem} Trying again.`),
    }).catch((error) => say(messageOf(error)));
  };

  #hear(event: SessionEvent): void {
    if (event.type === "permission_request" || event.type === "question") this.questions = [...this.questions, event];
    if (event.type === "permission_withdrawn")
      this.questions = this.questions.filter(
        (open) => open.type === "question" || open.permission_id !== event.permission_id,
      );
    if (event.type === "question_withdrawn")
      this.questions = this.questions.filter(
        (open) => open.type !== "question" || open.question_id !== event.question_id,
      );
    this.transcript.show(event);
    this.#listener.heard?.(event);
    this.#host.requestUpdate();
  }
}
