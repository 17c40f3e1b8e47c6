import type { SessionEvent } from "../session/events.ts";
import type { RequestId, RpcEvent } from "./messages.ts";

type Send<Answer> = (event: (Answer | SessionEvent) & { request_id?: RequestId }) => void;

/**
 * The last event of a turn or a goal is also the answer to the request that started it. This holds that event back
 * until it is known to be the last, so that it goes out once, with the request's id.
 */
export class Answers<Answer extends { type: string } = RpcEvent> {
  readonly #send: Send<Answer>;
  #closing?: "turn_complete" | "goal_end";
  #held?: SessionEvent;

  constructor(send: Send<Answer>) {
    this.#send = send;
  }

  /** Whether a request is being run. */
  get pending(): boolean {
    return this.#closing !== undefined;
  }

  /** Passes on an event of the session. */
  event(event: SessionEvent): void {
    const own = event.agent_id === undefined ? event.type : "";
    if (own === "goal_start" && this.pending) this.#closing = "goal_end";
    // A follow-up, so the turn before it was not the last.
    if (own === "turn_start") this.#release();
    if (own === this.#closing) this.#held = event;
    else this.#send(event);
  }

  /** Sends what `work` comes to, if anything, as the answer to `id`. One at a time. */
  async answer(id: RequestId | undefined, work: () => Promise<Answer | undefined>): Promise<void> {
    this.#closing = "turn_complete";
    const answer = await work();
    if (answer && answer.type === this.#held?.type) this.#held = undefined;
    this.#release();
    this.#closing = undefined;
    if (answer) this.#send({ ...answer, request_id: id });
  }

  #release(): void {
    if (this.#held) this.#send(this.#held);
    this.#held = undefined;
  }
}
