import { oneLine } from "@pi2/client";
import type { Command, Mode, SessionEvent, StateEvent } from "@pi2/sdk";
import { type Api, ApiError, isUnauthorised } from "./api.ts";
import type { GoalTerms } from "./composer.ts";
import { button, counted, type EventOf, fill, h, messageOf } from "./dom.ts";
import { GoalProgress } from "./goal-card.ts";
import { approvalCard, questionCard } from "./question-cards.ts";
import { Transcript } from "./transcript.ts";

const TURNS_SHOWN = 30;
const COST_EVERY_MS = 3000;

export interface Watcher {
  /** Its figures, its status or its being busy have changed. */
  changed(conversation: Conversation): void;
  /** Its row in the list has. */
  saved(): void;
  /** Text that the model never got belongs in the draft again. */
  returned(conversation: Conversation, text: string): void;
  asked(card: HTMLElement): void;
}

/** One session as the page knows it. Its stream goes on while another is on show. */
export class Conversation {
  readonly id: string;
  readonly element = h("div", "conversation");
  state?: StateEvent;
  goal?: GoalProgress;
  loaded = false;
  /** Lines on what is going on, by key. */
  readonly statuses = new Map<string, string>();
  readonly #api: Api;
  readonly #watcher: Watcher;
  readonly #history = h("div", "transcript");
  readonly #live = new Transcript();
  readonly #questions = h("div", "questions");
  /** What takes each open approval down, by its id. */
  readonly #approvals = new Map<string, () => void>();
  #stream?: AbortController;
  /** The turn is ours, and not one that ours is waiting for. */
  #begun = false;
  #costTimer?: ReturnType<typeof setTimeout>;
  #loading: Promise<unknown> = Promise.resolve();

  constructor(id: string, api: Api, watcher: Watcher) {
    this.id = id;
    this.#api = api;
    this.#watcher = watcher;
    this.element.append(this.#history, this.#live.element, this.#questions);
  }

  get busy(): boolean {
    return this.#stream !== undefined;
  }

  get asking(): boolean {
    return this.#questions.querySelector("fieldset:enabled") !== null;
  }

  get empty(): boolean {
    return !this.busy && !this.#history.hasChildNodes() && !this.#live.element.querySelector(".user");
  }

  load(turns = TURNS_SHOWN): void {
    this.#loading = this.#replay(turns)
      .catch(this.#report)
      .then(() => {
        this.loaded = true;
        this.#watcher.changed(this);
      });
  }

  /** With `terms`, it is a goal. During a turn, the model reads it before its next step. */
  async send(text: string, terms?: GoalTerms): Promise<void> {
    if (!this.busy) return this.#run(terms ? { type: "goal", goal: text, ...terms } : { type: "prompt", text }, text);
    try {
      this.#status("steer", `Queued: ${oneLine(text, 80)}`);
      await this.#api.execute(this.id, { type: "steer", text });
    } catch (error) {
      this.#status("steer", "");
      // The turn may have ended in the meantime.
      if (!this.busy) return this.send(text);
      this.#report(error);
      this.#watcher.returned(this, text);
    }
  }

  async stop(): Promise<void> {
    const stream = this.#stream;
    const answer = this.#begun && (await this.#api.execute(this.id, { type: "abort" }).catch(() => undefined));
    if (!answer) return stream?.abort();
    for (const text of answer.queued) this.#watcher.returned(this, text);
  }

  async setMode(mode: Mode): Promise<void> {
    await this.#api
      .execute(this.id, { type: "set_mode", mode })
      .then(() => this.#refresh())
      .catch(this.#report);
    this.#watcher.changed(this);
  }

  /** Drops its stream, which aborts the turn. */
  close(): void {
    this.#stream?.abort();
  }

  async #replay(last: number): Promise<void> {
    await this.#refresh();
    if (!this.state?.messages) return;
    const { events, omitted } = await this.#api.execute(this.id, { type: "transcript", last });
    const earlier = button("quiet earlier", `Show ${counted(omitted, "earlier turn")}`, () => {
      if (!this.busy) this.load(Number.MAX_SAFE_INTEGER);
    });
    const replay = new Transcript();
    for (const event of events) replay.show(event);
    replay.settle();
    fill(this.#history, [omitted > 0 && earlier, replay.element]);
    this.#live.element.replaceChildren();
  }

  async #run(command: Command, text: string): Promise<void> {
    const stream = new AbortController();
    this.#stream = stream;
    this.#watcher.changed(this);
    await this.#loading;
    let last: SessionEvent | undefined;
    try {
      for await (const event of this.#api.stream(this.id, command, stream.signal)) {
        this.#hear(event);
        if (event.type !== "notice" && event.type !== "status") last = event;
      }
      const ended = last?.type === "turn_complete" || last?.type === "goal_end" || last?.type === "error";
      if (!ended) throw new Error("The connection was lost, which stops the turn. What was done so far is saved.");
    } catch (error) {
      if (!stream.signal.aborted) this.#report(error);
    }
    if (!this.#begun) this.#watcher.returned(this, text);
    this.#settle();
    await this.#refresh().catch(() => {});
  }

  #hear(event: SessionEvent): void {
    this.#begun ||= event.type === "message" || event.type === "goal_start";
    this.#live.show(event);
    switch (event.type) {
      case "permission_request":
        this.#askApproval(event);
        break;
      case "permission_withdrawn":
        this.#approvals.get(event.permission_id)?.();
        break;
      case "question":
        this.#ask(Object.assign(questionCard(event, this.#respond), { name: `question ${event.question_id}` }));
        break;
      case "question_withdrawn":
        this.#questions.children.namedItem(`question ${event.question_id}`)?.remove();
        this.#watcher.changed(this);
        break;
      case "status":
        this.#status(event.key, event.text);
        break;
      case "progress":
        this.#status("download", event.done < event.total ? `${event.label}: ${percent(event)}%` : "");
        break;
      case "message":
        if (event.role !== "user" || event.injected || event.agent_id !== undefined) break;
        this.#status("steer", "");
        this.#watcher.saved();
        break;
      case "turn_end":
        // Only the end of a turn brings its cost, which may be an hour away.
        this.#costTimer ??= setTimeout(() => {
          this.#costTimer = undefined;
          if (this.busy) this.#refresh().catch(() => {});
        }, COST_EVERY_MS);
        break;
      case "goal_start":
        this.goal = new GoalProgress(event.goal);
        this.#watcher.changed(this);
        break;
      case "goal_status":
        this.goal?.show(event);
        break;
      case "turn_complete":
        if (this.state && event.agent_id === undefined)
          this.state = { ...this.state, usage: event.usage, cost_usd: event.cost_usd };
        this.#watcher.changed(this);
        break;
    }
  }

  #settle(): void {
    this.#stream = this.goal = undefined;
    this.#begun = false;
    this.#live.settle();
    for (const close of this.#approvals.values()) close();
    this.#questions.replaceChildren();
    this.statuses.clear();
    this.#watcher.changed(this);
    this.#watcher.saved();
  }

  #askApproval(request: EventOf<"permission_request">): void {
    const showCall = this.#live.hideQuoted(request);
    const close = () => {
      this.#approvals.delete(request.permission_id);
      card.remove();
      showCall();
      this.#watcher.changed(this);
    };
    const card = approvalCard(request, async (...answer) => {
      const settled = await this.#respond(...answer);
      if (settled) close();
      return settled;
    });
    this.#approvals.set(request.permission_id, close);
    this.#ask(card);
  }

  #ask(card: HTMLElement): void {
    this.#questions.append(card);
    this.#watcher.changed(this);
    this.#watcher.asked(card);
  }

  #respond = async (command: Command, wrong?: (message: string) => void): Promise<boolean> => {
    this.#watcher.changed(this);
    try {
      await this.#api.execute(this.id, command);
      return true;
    } catch (error) {
      if (wrong) {
        wrong(messageOf(error));
        this.#watcher.changed(this);
        return false;
      }
      this.#report(error);
      // It was answered from somewhere else.
      return error instanceof ApiError && error.status === 400;
    }
  };

  #status(key: string, text: string): void {
    if (text) this.statuses.set(key, text);
    else this.statuses.delete(key);
    this.#watcher.changed(this);
  }

  async #refresh(): Promise<void> {
    this.state = await this.#api.execute(this.id, { type: "state" });
    this.#watcher.changed(this);
  }

  #report = (error: unknown): void => {
    if (!isUnauthorised(error)) this.#live.note(messageOf(error), "error");
  };
}

const percent = ({ done, total }: { done: number; total: number }) => Math.floor((100 * done) / total);
