import {
  type Answer,
  type Command,
  type CommandName,
  createSession,
  type Mode,
  type Session,
  type SessionEvent,
  type Stop,
} from "@pi2/sdk";
import { Bus } from "@pi2/sdk/internal";
import { goOnIfLeft } from "./accepted-plan.ts";
import { isAbove, isExclusive, modeNeededFor, withinCeiling } from "./command-terms.ts";
import { EventLog, type NumberedEvent } from "./event-log.ts";
import { closedError, HostError } from "./host-error.ts";
import { LiveView } from "./live-view.ts";
import type { Client, LiveSessionOptions, RequestOptions, Run, Snapshot, SnapshotOptions } from "./options.ts";
import { isQuestion, type Question, refusalOf, settles, withdrawalOf } from "./questions.ts";
import { RequestQueue } from "./request-queue.ts";
import type { RunHost } from "./runs/run-host.ts";
import { SessionHandle } from "./session-handle.ts";

/** The request whose turn it is. */
interface Running {
  stop: AbortController;
  hasTurn: boolean;
  hasAsked: boolean;
}

/** Enough for a client to reconnect in the middle of a long reply. */
const KEPT_EVENTS = 4096;

/** The options or the user's config may name a higher mode. */
async function lowered(session: Session, ceiling: Mode | undefined): Promise<Session> {
  if (ceiling && isAbove((await session.execute({ type: "state" })).mode, ceiling))
    await session.execute({ type: "set_mode", mode: ceiling });
  return session;
}

const isMessage = (type: CommandName) => type === "steer" || type === "follow_up";

/**
 * A session that any number of clients share. A command that needs the conversation to itself waits for those before
 * it, and a `steer` or `follow_up` with no turn to join starts one.
 */
export class LiveSession implements Session {
  readonly #options: LiveSessionOptions;
  /** @internal */
  readonly handle: SessionHandle;
  readonly #bus = new Bus<SessionEvent>();
  readonly #log = new EventLog(KEPT_EVENTS);
  readonly #view = new LiveView(() => this.handle.session?.tip);
  readonly #queue = new RequestQueue();
  readonly #clients = new Set<Client>();
  readonly #questions = new Set<Question>();
  /** How many exclusive commands have been queued, and how many have had their turn. */
  readonly #exclusive = { queued: 0, started: 0 };
  #pending = 0;
  #running?: Running;
  #runHost?: Promise<RunHost>;
  #inGoal = false;
  #closed = false;

  /** Opens nothing yet, so that a client can attach first and hear what happens while it opens. */
  constructor(options: LiveSessionOptions = {}) {
    const { ceiling, declineUnattended: _, create = createSession, onEvent, drained, ...rest } = options;
    this.#options = options;
    this.handle = new SessionHandle(
      { ...rest, onEvent: (event) => this.#hear(event), drained: () => this.#drained() },
      async (given) => lowered(await create(given), ceiling),
    );
    this.attach({ onEvent, drained });
  }

  /** The first command does this too. */
  async open(): Promise<this> {
    await this.#session();
    return this;
  }

  get state(): Session["state"] {
    if (!this.handle.session) throw new Error("This session has no state until open() has resolved.");
    return this.handle.session.state;
  }

  get file(): string {
    return this.handle.session?.file ?? "";
  }

  /** Whether a request is running or waiting. */
  get busy(): boolean {
    return this.#pending > 0 || this.handle.session?.busy === true;
  }

  /** Whether the running request is a goal. */
  get inGoal(): boolean {
    return this.#inGoal;
  }

  /** How many requests are running or waiting. */
  get pending(): number {
    return this.#pending;
  }

  /** Those that wait for an answer, oldest first. */
  get questions(): Question[] {
    return [...this.#questions];
  }

  get lastEventId(): number {
    return this.#log.lastId;
  }

  /** @internal For subscribers alone: what a client would have had as its answer. */
  publish(event: SessionEvent): void {
    this.#log.append(event);
  }

  on: Session["on"] = (listener) => this.#bus.on(listener);

  /** Returns the function that detaches it. */
  attach(client: Client): () => void {
    const stopListening = client.onEvent && this.#bus.on((event) => client.onEvent?.(event));
    this.#clients.add(client);
    return () => {
      stopListening?.();
      this.#clients.delete(client);
      if (client.attended) this.#declineIfUnattended(this.questions);
    };
  }

  /**
   * The events after the one numbered `after`, by default from now on, until the session closes. A subscriber also
   * hears when another client has answered a question. One that falls over 4,096 events behind gets a `HostError`.
   */
  subscribe({
    after = this.lastEventId,
    signal,
  }: {
    after?: number;
    signal?: AbortSignal;
  } = {}): AsyncIterable<NumberedEvent> {
    return this.#log.read(after, signal);
  }

  /** It shows the moment of the call, however long the transcript takes to read. */
  async snapshot(part: SnapshotOptions = {}): Promise<Snapshot> {
    const opened = this.#session();
    const session = opened instanceof Promise ? await opened : opened;
    if (!session.busy) this.#view.mark();
    const { questions, busy, lastEventId } = this;
    const { until, events: live } = this.#view.now();
    const { events, omitted } = await session.execute({ type: "transcript", ...part, until });
    return { events: [...events, ...live], omitted, questions, busy, lastEventId };
  }

  /** What makes this session's work a run, which other processes can find and attach to. Every goal is one. */
  runHost(): Promise<RunHost> {
    this.#runHost ??= import("./runs/run-host.ts").then(({ RunHost }) => new RunHost(this, this.#options));
    return this.#runHost;
  }

  execute = async <Name extends CommandName>(
    given: Command<Name> & { type: Name },
    options: RequestOptions = {},
  ): Promise<Answer<Name>> => {
    const { type } = this.#admit(given as Command);
    if (isExclusive(type) || (isMessage(type) && !this.busy)) return this.inOrder((run) => run<Name>(given), options);
    return this.#heardBy(options.client, () => this.#atOnce(given as Command, options.signal)) as Promise<Answer<Name>>;
  };

  run = (text: string) => this.execute({ type: "prompt", text });

  prompt(text: string): AsyncIterable<SessionEvent> {
    const left = new AbortController();
    return this.#bus.during(
      () => this.execute({ type: "prompt", text }, { signal: left.signal }),
      () => left.abort(),
    );
  }

  /**
   * Calls `work` once the requests before it are done, and holds back later ones until it is. `run` carries out a
   * command then. If `work` only runs a command of this `type` and that acts on a running turn, as `abort` and `steer`
   * do, it overtakes the others as soon as the turn has begun.
   */
  inOrder<Result>(
    work: (run: Run, overtaking: boolean) => Promise<Result>,
    { type, ...options }: RequestOptions & { type?: CommandName } = {},
  ): Promise<Result> {
    const { client, signal } = options;
    const status = (text: string) => client?.onEvent?.({ type: "status", key: "queue", text });
    const waits = this.#pending++ > 0;
    if (waits) status("Waiting for an earlier turn of this session");
    else this.#tellBusy();
    const exclusive = type !== undefined && isExclusive(type);
    if (exclusive) this.#exclusive.queued++;

    return this.#queue.add(async (overtaking) => {
      const running = { stop: new AbortController(), hasTurn: false, hasAsked: false };
      const stop = () => running.stop.abort();
      const run = async (command: Command) => {
        if (overtaking) return this.#atOnce(this.#admit(command));
        if (signal?.aborted) throw new HostError("cancelled", "The request was withdrawn.");
        return this.#stoppable(this.#admit(command), running.stop.signal);
      };
      if (!overtaking) this.#running = running;
      if (exclusive) {
        this.#exclusive.started++;
        setImmediate(() => this.#queue.reconsider());
      }
      signal?.addEventListener("abort", stop);
      try {
        if (waits) status("");
        return await this.#heardBy(client, () => work(run as Run, overtaking));
      } finally {
        signal?.removeEventListener("abort", stop);
        if (!overtaking) this.#running = undefined;
        if (--this.#pending === 0) this.#tellBusy();
      }
    }, type && this.#whenToOvertake(type));
  }

  /** Refuses every request that has not begun. Resolves when the running one has ended. */
  async finish(): Promise<void> {
    this.#closed = true;
    await this.#queue.idle;
  }

  /** Also aborts the running one, with `stop` as its outcome, and ends every process that the session started. */
  async close(stop?: Stop): Promise<void> {
    await Promise.all([this.finish(), this.handle.release(stop)]);
    this.#log.end();
    await (await this.#runHost)?.close();
  }

  kill(): void {
    this.handle.session?.kill();
  }

  /**
   * Until a turn has begun, even these keep their place: an `abort` must not arrive before the `prompt` that it
   * follows, nor a `state` before the `set_model`.
   */
  #whenToOvertake(type: CommandName): (() => boolean) | undefined {
    const underWay = () => Boolean(this.#running?.hasTurn || this.#running?.hasAsked);
    if (isMessage(type) || type === "take_back") return () => this.#running?.hasTurn === true;
    if (type === "state" || type === "permission" || type === "answer") return underWay;
    if (type !== "abort") return undefined;
    // It also stops what is no turn, such as a compaction.
    const { queued } = this.#exclusive;
    return () => underWay() || (this.handle.session?.busy === true && this.#exclusive.started >= queued);
  }

  #admit(given: Command): Command {
    if (this.#closed) throw closedError();
    return withinCeiling(given, this.#options.ceiling);
  }

  #session(): Session | Promise<Session> {
    const { session, inMemory } = this.handle;
    if (session && inMemory) return session;
    if (this.#closed) throw closedError();
    return this.handle.open();
  }

  async #heardBy<Result>(client: Client | undefined, work: () => Promise<Result>): Promise<Result> {
    const detach = client && this.attach(client);
    return work().finally(detach);
  }

  /** For the request whose turn it is. The turn that a message was meant for has ended, so it becomes a prompt. */
  async #stoppable(command: Command, signal: AbortSignal): Promise<SessionEvent> {
    const session = await this.#session();
    let aborting: Promise<unknown> | undefined;
    const abort = () => {
      if (signal.aborted) aborting = session.execute({ type: "abort" }).catch(() => {});
    };
    signal.addEventListener("abort", abort);
    // A turn that has not begun has nothing to abort yet.
    const stopListening = session.on(abort);
    try {
      const startsTurn = isMessage(command.type) && !session.busy;
      return await this.#carryOut(session, startsTurn ? ({ ...command, type: "prompt" } as Command) : command);
    } finally {
      signal.removeEventListener("abort", abort);
      stopListening();
      // Or it could strike the next turn.
      await aborting;
    }
  }

  async #atOnce(command: Command, signal?: AbortSignal): Promise<SessionEvent> {
    const running = this.#running;
    const session = await this.#session();
    // Nobody else would answer what a plugin's command has asked.
    const withdraw = () => this.busy || session.execute({ type: "abort" }).catch(() => {});
    signal?.addEventListener("abort", withdraw);
    const answer = await this.#carryOut(session, command).finally(() => signal?.removeEventListener("abort", withdraw));
    if (command.type === "abort") running?.stop.abort();
    return answer;
  }

  async #carryOut(session: Session, command: Command): Promise<SessionEvent> {
    const answer = await (isExclusive(command.type) ? this.#alone(session, command) : session.execute(command));
    this.handle.keep(command);
    if (command.type === "plan")
      goOnIfLeft(this, answer as Answer<"plan">, (message) => this.#hear({ type: "notice", message }));
    const answered = this.#settle(answer);
    if (answered) {
      this.#log.append(withdrawalOf(answered));
      for (const client of this.#clients) client.onAnswered?.(withdrawalOf(answered));
    }
    return answer;
  }

  /** Such a command may change the log without an event, as an undo does. */
  async #alone(session: Session, command: Command): Promise<SessionEvent> {
    const execute = () => session.execute(command);
    this.#view.reset();
    try {
      this.#inGoal = command.type === "goal" || command.type === "resume_goal";
      return await (this.#inGoal ? (await this.runHost()).duringGoal(execute) : execute());
    } finally {
      this.#inGoal = false;
      this.#view.reset();
    }
  }

  #settle(event: SessionEvent): Question | undefined {
    for (const question of this.#questions)
      if (settles(event, question) && this.#questions.delete(question)) return question;
    return undefined;
  }

  #hear(event: SessionEvent): void {
    const running = this.#running;
    const { ceiling } = this.#options;
    if (event.type === "question" && ceiling && isAbove(modeNeededFor("answer"), ceiling)) {
      this.#decline(event, "");
      return;
    }
    if (isQuestion(event)) this.#questions.add(event);
    else this.#settle(event);
    this.#log.append(event);
    this.#view.hear(event);
    this.#bus.emit(event);
    if (!isQuestion(event) && event.type !== "turn_start" && event.type !== "goal_start") return;
    // A plugin may ask, or start a turn, outside any request.
    if (running) running[isQuestion(event) ? "hasAsked" : "hasTurn"] = true;
    this.#queue.reconsider();
    if (isQuestion(event)) this.#declineIfUnattended([event]);
  }

  #declineIfUnattended(questions: Question[]): void {
    const { declineUnattended } = this.#options;
    if (!declineUnattended || [...this.#clients].some(({ attended }) => attended)) return;
    for (const question of questions) {
      const reason = declineUnattended(question);
      if (reason !== undefined) this.#decline(question, reason);
    }
  }

  /** Behind any answer that is already on its way. If that has settled the question, this fails, harmlessly. */
  #decline(question: Question, reason: string): void {
    const { session } = this.handle;
    const refuse = async () => session && this.#carryOut(session, refusalOf(question, reason));
    this.#queue.add(refuse, () => true).catch(() => {});
  }

  #tellBusy(): void {
    for (const client of this.#clients) client.onBusy?.();
  }

  #drained(): Promise<void> | undefined {
    for (const client of this.#clients) {
      const behind = client.drained?.();
      if (behind) return behind;
    }
    return undefined;
  }
}
