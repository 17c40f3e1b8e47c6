import {
  type Activity,
  type EventOf,
  type HttpClient,
  messageOf,
  type SessionView,
  type SlashResult,
} from "@pi2/client";
import type { Command, SessionEvent, StateEvent } from "@pi2/sdk";
import { attempt } from "../base/helpers.ts";
import { idOf, type Question } from "../parts/approval.ts";
import { type Item, Transcript } from "../parts/transcript.ts";
import { Drafts } from "./drafts.ts";
import { isUnauthorised, Outbox } from "./outbox.ts";

/** How much of a session is fetched at first, and by what each request for more multiplies that. */
const FIRST = { last: 30, messages: 300 };
const MORE = 5;
const COST_EVERY_MS = 3000;
const OUTPUTS_KEPT = 20;

/** What a slash command printed after a turn. It is this tab's own, and the server knows nothing of it. */
interface Output {
  turn: number;
  line: string;
  text: string;
  diff?: boolean;
}

interface Listener {
  changed(): void;
  /** Its row in the list of sessions has changed. */
  listed(): void;
}

/** A view of one session of the server. It holds nothing that a new snapshot would not bring back, but for its drafts. */
export class Conversation {
  readonly id: string;
  readonly client: HttpClient;
  readonly drafts: Drafts;
  readonly outbox: Outbox = new Outbox(this);
  transcript = new Transcript();
  /** How many turns begin before the transcript. */
  omitted = 0;
  loaded = false;
  activity: Activity = { busy: false, queued: [] };
  questions: Question[] = [];
  state?: StateEvent;
  /** Status lines, by key. */
  readonly statuses = new Map<string, string>();
  /** Those of plugins, by key. */
  readonly panels = new Map<string, EventOf<"panel">>();
  /** The ids of the commands that run in the background. */
  readonly jobs = new Set<number>();
  /** Why there is no connection. */
  problem = "";
  readonly #listener: Listener;
  readonly #listeners = new Set<(event?: SessionEvent) => void>();
  #scale = 1;
  #outputs: Output[];
  #watching?: AbortController;
  /** A view has come, and the activity that goes with it has not. */
  #fresh = false;
  #takingBack = false;
  #states = 0;
  #costTimer?: ReturnType<typeof setTimeout>;

  constructor(id: string, client: HttpClient, server: string, listener: Listener) {
    this.id = id;
    this.client = client;
    this.drafts = new Drafts(server, id);
    this.#listener = listener;
    this.#outputs = attempt(() => JSON.parse(sessionStorage.getItem(this.#outputsKey) ?? "[]")) ?? [];
  }

  get items(): readonly Item[] {
    return this.transcript.items;
  }

  get hasEarlier(): boolean {
    return this.omitted > 0;
  }

  get busy(): boolean {
    return this.activity.busy;
  }

  get idle(): boolean {
    const connected = this.loaded && this.#watching !== undefined && !this.#fresh && !this.problem;
    return connected && !this.busy && this.activity.queued.length === 0 && !this.#takingBack;
  }

  get watching(): boolean {
    return this.#watching !== undefined;
  }

  changed(): void {
    this.#listener.changed();
  }

  /** Hears each live event, and with no event, each change of activity. Returns the function that stops that. */
  listen(listener: (event?: SessionEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Starts afresh from a snapshot. Resolves once that is shown, or has failed to come. */
  watch(): Promise<void> {
    this.pause();
    this.#watching = new AbortController();
    this.#fresh = true;
    const { signal } = this.#watching;
    return new Promise((shown) => {
      signal.addEventListener("abort", () => shown());
      const disconnected = (problem: string) => {
        if (!signal.aborted) this.problem = problem;
        this.changed();
        shown();
      };
      this.client
        .watch(this.id, {
          last: FIRST.last * this.#scale,
          messages: FIRST.messages * this.#scale,
          signal,
          onView: (view) => this.#onView(view),
          onEvent: (event) => this.#onEvent(event),
          onActivity: (activity) => {
            this.#onActivity(activity);
            shown();
          },
          onConnection: (connected, problem) => connected || disconnected(`${problem} Trying again.`),
        })
        .catch((error) => disconnected(isUnauthorised(error) ? "" : messageOf(error)));
    });
  }

  /** Gives up its connection. Whatever is running goes on. */
  pause(): void {
    this.#watching?.abort();
    this.#watching = undefined;
  }

  loadEarlier(): Promise<void> {
    this.#scale *= MORE;
    return this.watch();
  }

  /** Stops the turn, or only takes back what is queued. Either way, that goes back into the box. */
  async withdraw(type: "abort" | "take_back"): Promise<void> {
    this.#takingBack = true;
    await this.client.execute(this.id, { type }).then(({ queued }) => this.outbox.takenBack(queued), this.report);
    this.#takingBack = false;
    this.outbox.check();
  }

  respond = async (command: Command<"permission" | "answer">): Promise<void> => {
    await this.client.execute<"permission" | "answer">(this.id, command);
  };

  async refreshState(): Promise<void> {
    const mine = ++this.#states;
    const state = await this.client.execute(this.id, { type: "state" }).catch(() => undefined);
    if (state && mine === this.#states) this.state = state;
    this.changed();
  }

  print(line: string, { text, diff, changes }: SlashResult): void {
    if (!text) return;
    // The diff's own headings say what its summary does.
    const shown = changes ? `${text.slice(text.search(/^diff --git /m))}\n${changes.notes}` : text;
    const output = { turn: this.transcript.turn, line, text: shown, diff };
    this.transcript.add({ kind: "output", ...output });
    this.#keepOutputs([...this.#outputs, output].slice(-OUTPUTS_KEPT));
    this.changed();
  }

  report = (error: unknown): void => {
    if (!isUnauthorised(error)) this.transcript.add({ kind: "note", text: messageOf(error), severity: "error" });
    this.changed();
  };

  get #outputsKey(): string {
    return `${this.drafts.key} outputs`;
  }

  #keepOutputs(outputs: Output[]): void {
    this.#outputs = outputs;
    attempt(() => sessionStorage.setItem(this.#outputsKey, JSON.stringify(outputs)));
  }

  #onView({ events, omitted, questions }: SessionView): void {
    const transcript = new Transcript(omitted);
    const outputs = this.#outputs.filter(({ turn }) => turn > omitted || omitted === 0);
    const printUpTo = (turn: number) => {
      while (outputs[0] && outputs[0].turn <= turn) transcript.add({ kind: "output", ...(outputs.shift() as Output) });
    };
    this.statuses.clear();
    this.panels.clear();
    for (const event of events) {
      if (event.type === "turn_start" && event.agent_id === undefined) printUpTo(transcript.turn);
      transcript.show(event);
      this.#noteStatus(event);
    }
    // What followed a turn that has been undone described files and messages that are gone.
    printUpTo(transcript.turn);
    if (outputs.length > 0) this.#keepOutputs(this.#outputs.filter((output) => !outputs.includes(output)));
    [this.transcript, this.omitted, this.questions, this.#fresh] = [transcript, omitted, questions, true];
    this.refreshState();
    this.jobs.clear();
    // Only a session that has called a tool can have any.
    if (events.some(({ type }) => type === "tool_end")) this.#listJobs().catch(() => {});
  }

  async #listJobs(): Promise<void> {
    for (const { id } of (await this.client.execute(this.id, { type: "jobs" })).jobs) this.jobs.add(id);
    this.changed();
  }

  #onActivity(activity: Activity): void {
    const { busy, queued, failure } = activity;
    const turned = busy !== this.busy;
    this.activity = activity;
    if (!busy) {
      if (this.#fresh) this.transcript.explainEnd(failure?.message);
      this.transcript.settle();
      this.transcript.goal = undefined;
      this.statuses.delete("queue");
      if (queued.length > 0 && !this.#takingBack) this.withdraw("take_back");
    }
    if (turned && !busy) this.refreshState();
    if (turned || this.problem) this.#listener.listed();
    [this.loaded, this.#fresh, this.problem] = [true, false, ""];
    this.outbox.check();
    for (const listener of this.#listeners) listener();
    this.changed();
  }

  #onEvent(event: SessionEvent): void {
    this.transcript.show(event);
    this.#noteStatus(event);
    for (const listener of this.#listeners) listener(event);
    switch (event.type) {
      case "permission_request":
      case "question":
        this.questions = [...this.questions.filter((other) => idOf(other) !== idOf(event)), event];
        break;
      case "permission_withdrawn":
      case "question_withdrawn":
        this.questions = this.questions.filter((question) => idOf(question) !== idOf(event));
        break;
      case "message":
        if (event.role !== "user" || event.agent_id !== undefined) break;
        this.outbox.check();
        if (!event.injected) this.#listener.listed();
        break;
      case "step_start":
        // A server that chooses the model has been asked by now.
        if (!this.state?.model) this.refreshState();
        break;
      case "turn_end":
        // No event has the cost before the turn completes.
        this.#costTimer ??= setTimeout(() => {
          this.#costTimer = undefined;
          if (this.busy && this.watching) this.refreshState();
        }, COST_EVERY_MS);
        break;
      case "job_start":
        this.jobs.add(event.job_id);
        break;
      case "job_end":
        this.jobs.delete(event.job_id);
        break;
      case "ok":
        this.refreshState();
        this.#listener.listed();
        break;
    }
    this.changed();
  }

  #noteStatus(event: SessionEvent): void {
    const set = (key: string, text: string) => (text ? this.statuses.set(key, text) : this.statuses.delete(key));
    if (event.type === "status") set(event.key, event.text);
    if (event.type === "panel" && (event.title || event.body)) this.panels.set(event.key, event);
    else if (event.type === "panel") this.panels.delete(event.key);
    if (event.type === "progress")
      set(
        "download",
        event.done < event.total ? `${event.label}: ${Math.floor((100 * event.done) / event.total)}%` : "",
      );
  }
}
