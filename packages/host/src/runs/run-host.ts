import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import type { Socket } from "node:net";
import { dirname } from "node:path";
import { type SessionEvent, type SessionOptions, UsageError } from "@pi2/sdk";
import { Bus, oneLine, orNothing, type Places, placesOf } from "@pi2/sdk/internal";
import type { LiveSession } from "../live-session.ts";
import { Connection } from "./connection.ts";
import { changeFrom, newRun } from "./progress.ts";
import type { RunStatus } from "./protocol.ts";
import { isUnderWay, type RunInfo, type RunRecord } from "./record.ts";
import { Runs } from "./runs.ts";
import { listen } from "./socket.ts";

const newId = () => randomBytes(4).toString("hex");

/** Keeps the record of a live session's run up to date, and serves the session on a socket while it has one. */
export class RunHost {
  /** Whoever started the work has left. A goal that then fails to start stays on the list, to say why. */
  detached = false;
  readonly #session: LiveSession;
  readonly #options: SessionOptions;
  readonly #places: Places;
  readonly #runs: Runs;
  readonly #connections = new Set<Connection>();
  readonly #changes = new Bus<RunInfo | undefined>();
  #socket?: { name: string; listening: Promise<() => void> };
  /** As the events tell it. */
  #latest?: RunInfo;
  /** As it was last written. */
  #shown?: RunInfo;
  #confinement?: RunRecord["confinement"];
  #askedBranch?: string;
  /** The queued messages, as they were last written. */
  #unread: string[] = [];
  /** Those that the run had when it last ended, until they are queued again. */
  #owed: string[] = [];
  #status = "";
  /** Work that is to be a run has been asked for, and is not over. */
  #working = 0;
  #interrupted = false;
  /** A title is shown in lists and notifications, and what was typed may hold a secret. */
  #mask = (text: string) => text;

  /** @internal */
  constructor(session: LiveSession, options: SessionOptions) {
    this.#session = session;
    this.#options = options;
    this.#places = placesOf(options);
    this.#runs = new Runs(this.#places, options.env);
    const refresh = () => this.#refresh();
    session.attach({ onEvent: (event) => this.#hear(event), onAnswered: refresh, onBusy: refresh });
  }

  /** The present run, or else the last. */
  get run(): RunInfo | undefined {
    return this.#shown;
  }

  /** Whether a console or a page is attached through the socket. */
  get watched(): boolean {
    return [...this.#connections].some(({ attached }) => attached);
  }

  /** Called when the run's state changes. Returns the function that stops that. */
  onState(listener: (run: RunInfo) => void): () => void {
    return this.#changes.on((run) => run && listener(run));
  }

  /** Resolves once there is no work and nobody is attached. The socket is gone by then. */
  async idle(): Promise<void> {
    while (this.#socket)
      await new Promise<void>((resolve) => {
        const stop = this.#changes.on(() => resolve(stop()));
      });
  }

  /** Makes a run of the conversation's latest turn, unless its goal is one. A goal has no id until it is set up. */
  start(): Promise<RunInfo | undefined> {
    return this.#hosting(async () => {
      const { events } = await this.#session.snapshot({ last: 1 });
      const title = this.#mask(events.find((event) => event.type === "message")?.text ?? "");
      const isRun = this.#session.inGoal || (this.#latest && isUnderWay(this.#latest));
      if (!isRun) this.#begin({ id: newId(), kind: "session", title });
      return this.#latest;
    });
  }

  /** Makes a run of the turn that `work` starts. With an `id`, it takes the place of that earlier run. */
  during<Result>(work: () => Promise<Result>, id = newId()): Promise<Result> {
    return this.#hosting(async () => {
      this.#begin({ id, kind: "session", title: "" });
      this.#refresh();
      return work().catch((error: Error) => this.#fail(error));
    });
  }

  /** What is under way will be cut short from outside, as at a shutdown, and is to be listed as `interrupted`. */
  interrupt(): void {
    this.#interrupted = true;
  }

  /** @internal */
  duringGoal<Result>(goal: () => Promise<Result>): Promise<Result> {
    const before = this.#latest;
    return this.#hosting(() =>
      goal().catch((error: Error) => {
        const run = this.#latest;
        if (run?.kind !== "goal" || run === before) throw error;
        if (run.trend.length > 0 || this.detached) this.#fail(error);
        this.#runs.remove(run);
        this.#latest = this.#shown = undefined;
        throw error;
      }),
    );
  }

  /** @internal */
  async close(): Promise<void> {
    this.#refresh();
    await this.#stopServing();
  }

  async #hosting<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#working++;
    try {
      await this.#listen();
      return await work();
    } finally {
      this.#working--;
      this.#refresh();
    }
  }

  #fail(error: Error): never {
    this.#latest &&= { ...this.#latest, state: "failed", reason: error.message };
    throw error;
  }

  async #listen(): Promise<void> {
    const name = this.#socket?.name ?? newId();
    const path = this.#runs.socketPath(name);
    const open = async () => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      return listen(path, (socket) => this.#accept(socket));
    };
    this.#socket ??= { name, listening: open() };
    await this.#socket.listening.catch((error: Error) => {
      this.#socket = undefined;
      throw new UsageError(`Cannot open the run's socket: ${error.message}.`);
    });
    await this.#noteConfinement();
    this.#mask = (await this.#session.handle.session?.masker?.()) ?? this.#mask;
  }

  #accept(socket: Socket): void {
    const connection = new Connection(socket, this.#session, {
      changed: () => this.#onCommand(),
      isOver: () => !this.#socket || (this.#latest?.kind === "goal" && !isUnderWay(this.#latest)),
    });
    this.#connections.add(connection);
    if (this.#status) connection.send(JSON.parse(this.#status));
    void connection.closed.then(() => {
      this.#connections.delete(connection);
      this.#refresh();
    });
  }

  #onCommand(): void {
    this.#refresh();
    this.#noteConfinement().catch(() => {});
  }

  async #noteConfinement(): Promise<void> {
    const { mode } = await this.#session.execute({ type: "state" });
    if (mode === this.#confinement?.mode) return;
    const { deny = [], sandbox } = this.#options;
    this.#confinement = { cwd: this.#places.cwd, deny: [...deny], sandbox, ...this.#confinement, mode };
    if (this.#shown && isUnderWay(this.#shown)) this.#write(this.#shown);
    this.#tellClients();
  }

  #begin(given: Pick<RunInfo, "id" | "kind" | "title"> & Partial<RunInfo>): void {
    // The run before it is over, though the session was never idle.
    if (this.#latest) this.#refresh(false);
    const project = this.#places.root;
    const { run: earlier, confinement: had, unread = [] } = this.#runs.read({ id: given.id, project }) ?? {};
    const now = this.#confinement;
    // A pool resumes a run with restrictions that are not among its options.
    if (had && now) {
      const deny = [...new Set([...had.deny, ...now.deny])];
      this.#confinement = { ...now, cwd: had.cwd, deny, sandbox: now.sandbox ?? (had.sandbox || undefined) };
    }
    const kept = earlier && { started_at: earlier.started_at, title: earlier.title, trend: earlier.trend };
    this.#owed = unread;
    this.#askedBranch = given.branch ?? undefined;
    this.#latest = newRun({ project, ...given, ...kept });
  }

  #hear(event: SessionEvent): void {
    if (!this.#socket || event.type === "delta" || event.type === "tool_update") return;
    if (event.type === "goal_start" && !event.agent_id) {
      const { id, goal: title, max_turns, branch = null } = event;
      this.#begin({ id, kind: "goal", title, max_turns, branch, round: 0 });
    }
    // Someone who was attached to a goal goes on with its conversation.
    if (event.type === "turn_start" && this.#latest?.kind === "goal" && !isUnderWay(this.#latest))
      this.#begin({ id: newId(), kind: "session", title: "" });
    if (event.type === "goal_start" || event.type === "turn_start")
      for (const text of this.#owed.splice(0)) this.#session.execute({ type: "steer", text }).catch(() => {});
    if (this.#latest) Object.assign(this.#latest, changeFrom(event, this.#latest, this.#mask));
    this.#refresh();
    // A plugin's turn is no request, so nothing else tells that it is over.
    if (event.type === "turn_complete") setImmediate(() => this.#refresh());
  }

  #refresh(hasWork = this.#working > 0 || this.#session.busy): void {
    if (!this.#socket) return;
    const unread = this.#unread;
    // A shutdown empties the queue.
    const queued = this.#latest && !this.#interrupted && this.#session.state.queued;
    if (queued) this.#unread = [...this.#owed, ...queued.steering, ...queued.followUps];
    const run = this.#latest && this.#asItStands(this.#latest, hasWork);
    const before = this.#shown;
    if (run && JSON.stringify({ ...run, updated_at: before?.updated_at }) !== JSON.stringify(before)) {
      this.#shown = { ...run, updated_at: new Date().toISOString() };
      this.#write(this.#shown);
      if (run.state !== before?.state || run.id !== before.id) this.#changes.emit(this.#shown);
    } else if (run && before && unread.join() !== this.#unread.join()) this.#write(before);
    this.#tellClients();
    if (this.#working === 0 && !this.watched && !(run && isUnderWay(run))) void this.#stopServing();
  }

  #asItStands(run: RunInfo, busy: boolean): RunInfo {
    const { file, state, questions } = this.#session;
    const now = { ...run, session: file, cost_usd: run.kind === "goal" ? run.cost_usd : state.cost };
    const [question] = questions;
    if (this.#interrupted && run.state === "aborted")
      return { ...now, state: "interrupted", reason: "Its process was told to end before its work did." };
    // A goal has ended with its last event, and a conversation when nothing more is queued.
    const goesOn = run.kind === "session" && busy && this.#shown !== undefined && isUnderWay(this.#shown);
    if (run.state !== "running" && !goesOn) {
      // Whoever sent it has left, and was told that it would be read.
      const unread = oneLine(this.#unread.join(" "), 500);
      return unread ? { ...now, reason: `${run.reason ?? ""} The model never saw: "${unread}"`.trim() } : now;
    }
    // Its work was no turn, but such as a command of the user's own.
    if (run.kind === "session" && !busy) return { ...now, state: "done" };
    return { ...now, state: question ? "waiting" : "running", reason: question ? oneLine(question.prompt, 500) : null };
  }

  #write(run: RunInfo): void {
    // The work must not fail for want of a record.
    const more = { socket: this.#socket?.name, confinement: this.#confinement, askedBranch: this.#askedBranch };
    orNothing(() => this.#runs.write({ run, unread: this.#unread, ...more }));
  }

  #tellClients(): void {
    const run = this.#shown;
    if (!run || !this.#confinement) return;
    const { cwd, mode } = this.#confinement;
    const { model, reasoning, turns, usage, cost, queued } = this.#session.state;
    const state = { model, reasoning, turns, usage, cost, queued };
    const { busy, questions } = this.#session;
    const { allow, deny, sandbox, sandboxNetwork, addDirs } = this.#options;
    const powers = { allow, deny, sandbox, sandboxNetwork, addDirs };
    const status: RunStatus = { type: "run_status", run, busy, cwd, mode, powers, state, question: questions[0] };
    const text = JSON.stringify(status);
    if (text === this.#status) return;
    this.#status = text;
    for (const connection of this.#connections) connection.send(status);
  }

  async #stopServing(): Promise<void> {
    const socket = this.#socket;
    this.#socket = undefined;
    this.#status = "";
    this.#latest = undefined;
    (await socket?.listening.catch(() => undefined))?.();
    await Promise.all([...this.#connections].map((connection) => connection.close()));
    this.#changes.emit(undefined);
  }
}
