import {
  counted,
  type EventOf,
  type HttpClient,
  HttpError,
  messageOf,
  oneLine,
  parseSlash,
  runSlash,
  type SlashContext,
  type SlashResult,
  slashCommands,
  withoutKey,
} from "@pi2/client";
import type { Answer, Command, CommandName, Mode, SessionEvent, StateEvent } from "@pi2/sdk";
import type { GoalOptions } from "./composer.ts";
import { button, fill, h } from "./dom.ts";
import { GoalProgress } from "./goal-card.ts";
import { approvalCard, questionCard } from "./question-cards.ts";
import { refusedCommands } from "./refused-commands.ts";
import { Transcript } from "./transcript.ts";

const TURNS_SHOWN = 30;
const COST_EVERY_MS = 3000;

/** The form that asks for the token says so already. */
export const isUnauthorised = (error: unknown) => error instanceof HttpError && error.status === 401;

export interface ConversationListener {
  /** Its usage, its status or `busy` has changed. */
  changed(conversation: Conversation): void;
  /** Its row in the list has changed. */
  saved(): void;
  /** `text` was not delivered, and goes back into the draft. */
  returned(conversation: Conversation, text: string): void;
  asked(card: HTMLElement): void;
}

interface Draft {
  text: string;
  goalOptions?: GoalOptions;
}

/** One session as the page knows it. Its stream goes on while another session is shown. */
export class Conversation {
  readonly id: string;
  readonly element = h("div", "conversation");
  state?: StateEvent;
  goal?: GoalProgress;
  loaded = false;
  /** Status lines, by key. */
  readonly statuses = new Map<string, string>();
  readonly #api: HttpClient;
  readonly #listener: ConversationListener;
  readonly #history = h("div", "transcript");
  readonly #live = new Transcript();
  readonly #questions = h("div", "questions");
  /** The function that closes each open approval, by its id. */
  readonly #approvals = new Map<string, () => void>();
  #stream?: AbortController;
  /** Our request's turn has started, so it is no longer queued behind another client's. */
  #begun = false;
  /** Set while a slash command runs: what is sent meanwhile must not overtake a `/mode read-only`, or run if that fails. */
  #held?: Draft[];
  #costTimer?: ReturnType<typeof setTimeout>;
  #loading: Promise<unknown> = Promise.resolve();

  constructor(id: string, api: HttpClient, listener: ConversationListener) {
    this.id = id;
    this.#api = api;
    this.#listener = listener;
    this.element.append(this.#history, this.#live.element, this.#questions);
  }

  get busy(): boolean {
    return this.#stream !== undefined;
  }

  get asking(): boolean {
    return this.#questions.querySelector("fieldset:enabled") !== null;
  }

  get empty(): boolean {
    return !this.busy && !this.#history.hasChildNodes() && !this.#live.element.querySelector(".user, .output");
  }

  load(turns = TURNS_SHOWN): void {
    this.#loading = this.#replay(turns)
      .catch(this.#report)
      .then(() => {
        this.loaded = true;
        this.#listener.changed(this);
      });
  }

  /** Sends a message, a goal or a slash command. During a turn, the model reads a message before its next step. */
  async send(text: string, goalOptions?: GoalOptions): Promise<void> {
    if (this.#held) return void this.#held.push({ text, goalOptions });
    if (goalOptions || !parseSlash(text, new Map())) return this.#send(text, goalOptions);
    const held: Draft[] = [];
    this.#held = held;
    const result = await this.#runSlash(text).catch(this.#report);
    this.#held = undefined;
    this.#listener.saved();
    this.#refresh().catch(() => {});
    if (!result)
      return this.#listener.returned(this, [{ text }, ...held].map(({ text }) => withoutKey(text)).join("\n"));
    if (result.prompt) this.#send(result.prompt);
    for (const draft of held) this.send(draft.text, draft.goalOptions);
  }

  async #send(text: string, goalOptions?: GoalOptions): Promise<void> {
    if (!this.busy)
      return this.#run(goalOptions ? { type: "goal", goal: text, ...goalOptions } : { type: "prompt", text }, text);
    try {
      this.#status("steer", `Queued: ${oneLine(text, 80)}`);
      await this.#api.execute(this.id, { type: "steer", text });
    } catch (error) {
      this.#status("steer", "");
      // The turn may have ended in the meantime.
      if (!this.busy) return this.#send(text);
      this.#report(error);
      this.#listener.returned(this, text);
    }
  }

  async stop(): Promise<void> {
    const stream = this.#stream;
    const answer = this.#begun && (await this.#api.execute(this.id, { type: "abort" }).catch(() => undefined));
    if (!answer) return stream?.abort();
    for (const text of answer.queued) this.#listener.returned(this, text);
  }

  async setMode(mode: Mode): Promise<void> {
    await this.#api
      .execute(this.id, { type: "set_mode", mode })
      .then(() => this.#refresh())
      .catch(this.#report);
    this.#listener.changed(this);
  }

  /** Drops its stream, which aborts the turn. */
  close(): void {
    this.#stream?.abort();
  }

  async #replay(last: number): Promise<void> {
    await this.#refresh();
    const { events, omitted } = await this.#api.execute(this.id, { type: "transcript", last });
    const earlier = button("quiet earlier", `Show ${counted(omitted, "earlier turn")}`, () => {
      if (!this.busy) this.load(Number.MAX_SAFE_INTEGER);
    });
    const replay = new Transcript();
    for (const event of events) replay.show(event);
    replay.settle();
    fill(this.#history, [omitted > 0 && earlier, events.length > 0 && replay.element]);
    this.#live.element.replaceChildren();
  }

  /** Runs a turn or a goal. If it never begins, `text` goes back into the draft. */
  async #run(command: Command<"prompt" | "goal">, text: string): Promise<void> {
    await this.#streamed<"prompt" | "goal">(command).catch(this.#report);
    if (!this.#begun) this.#listener.returned(this, text);
    await this.#refresh().catch(() => {});
  }

  /** The conversation is busy until the answer comes, and shows the events and questions on the way. */
  async #streamed<Name extends CommandName>(command: Command<Name> & { type: Name }): Promise<Answer<Name>> {
    this.#stream = new AbortController();
    this.#begun = false;
    const { signal } = this.#stream;
    this.#listener.changed(this);
    const onEvent = (event: SessionEvent) => this.#onEvent(event);
    try {
      await this.#loading;
      const answer = await this.#api.execute<Name>(this.id, command, { signal, onEvent });
      onEvent(answer);
      return answer;
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      this.#finish();
    }
  }

  async #runSlash(line: string): Promise<SlashResult> {
    await this.#loading;
    const context: SlashContext = {
      execute: (command) => this.#api.execute(this.id, command),
      refused: refusedCommands((await this.#api.sessions()).modes),
      attended: true,
      showConversation: () => this.#replay(TURNS_SHOWN),
      // A page that comes over plain HTTP from another machine has no clipboard.
      copy:
        navigator.clipboard &&
        ((text) =>
          navigator.clipboard.writeText(text).then(
            () => true,
            () => false,
          )),
    };
    const commands = await slashCommands(context);
    const { exclusive, sends } = parseSlash(line, commands)?.command ?? {};
    if (exclusive && this.busy) throw new Error("That cannot run during a turn. Wait, or stop the turn with Esc.");
    // These may take long, or ask something.
    if (!this.busy && (exclusive || sends === "run_command")) context.execute = (command) => this.#streamed(command);
    const result = await runSlash(context, commands, line);
    this.#live.commandResult(line, result);
    return result;
  }

  #onEvent(event: SessionEvent): void {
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
        this.#listener.changed(this);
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
        this.#listener.saved();
        break;
      case "turn_end":
        // Poll for the cost, since no event has it before the turn completes.
        this.#costTimer ??= setTimeout(() => {
          this.#costTimer = undefined;
          if (this.busy) this.#refresh().catch(() => {});
        }, COST_EVERY_MS);
        break;
      case "goal_start":
        this.goal = new GoalProgress(event.goal);
        this.#listener.changed(this);
        break;
      case "goal_status":
        this.goal?.show(event);
        break;
      case "turn_complete":
        if (this.state && event.agent_id === undefined)
          this.state = { ...this.state, usage: event.usage, cost_usd: event.cost_usd };
        this.#listener.changed(this);
        break;
    }
  }

  #finish(): void {
    this.#stream = this.goal = undefined;
    this.#live.settle();
    for (const close of this.#approvals.values()) close();
    this.#questions.replaceChildren();
    this.statuses.clear();
    this.#listener.changed(this);
    this.#listener.saved();
  }

  #askApproval(request: EventOf<"permission_request">): void {
    const showCall = this.#live.hideQuoted(request);
    const close = () => {
      this.#approvals.delete(request.permission_id);
      card.remove();
      showCall();
      this.#listener.changed(this);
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
    this.#listener.changed(this);
    this.#listener.asked(card);
  }

  #respond = async (command: Command, onError?: (message: string) => void): Promise<boolean> => {
    this.#listener.changed(this);
    try {
      await this.#api.execute(this.id, command);
      return true;
    } catch (error) {
      if (onError) {
        onError(messageOf(error));
        this.#listener.changed(this);
        return false;
      }
      this.#report(error);
      // It was answered from somewhere else.
      return error instanceof HttpError && error.status === 400;
    }
  };

  #status(key: string, text: string): void {
    if (text) this.statuses.set(key, text);
    else this.statuses.delete(key);
    this.#listener.changed(this);
  }

  async #refresh(): Promise<void> {
    this.state = await this.#api.execute(this.id, { type: "state" });
    this.#listener.changed(this);
  }

  #report = (error: unknown): void => {
    const stopped = error instanceof DOMException && error.name === "AbortError";
    if (!stopped && !isUnauthorised(error)) this.#live.note(messageOf(error), "error");
  };
}

const percent = ({ done, total }: { done: number; total: number }) => Math.floor((100 * done) / total);
