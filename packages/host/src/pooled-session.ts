import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import {
  type Command,
  createSession,
  type Session,
  type SessionEvent,
  type SessionOptions,
  UsageError,
} from "@pi2/sdk";
import type { Restrictions } from "@pi2/sdk/manage";
import { isAbove, isExclusive, READ_ONLY } from "./command-terms.ts";
import { type Activity, type Feed, newFeedStart, typedPart } from "./feed.ts";
import { HostError } from "./host-error.ts";
import { LiveSession } from "./live-session.ts";
import type { LiveSessionOptions, RequestOptions, Run, Snapshot, SnapshotOptions } from "./options.ts";
import type { CreateSession } from "./session-handle.ts";
import { StoredMode } from "./stored-mode.ts";

const MAX_WAITING = 32;

/** These change nothing that another client shows, or their own events say what they did. */
const UNANNOUNCED: readonly string[] = [...READ_ONLY, "steer", "follow_up", "cost", "tree", "diff", "fork"];

type Message = Command<"prompt" | "steer" | "follow_up">;

export const isMessage = (command: Command): command is Message =>
  command.type === "prompt" || command.type === "steer" || command.type === "follow_up";

/** Never adds a power. A mode above the ceiling is lowered by the live session. */
function restricted(options: SessionOptions, restrictions?: Restrictions): SessionOptions {
  if (!restrictions) return options;
  const { cwd, mode, deny, sandbox } = restrictions;
  return {
    ...options,
    cwd,
    addDirs: options.addDirs?.map((folder) => (folder.startsWith("~") ? folder : resolve(options.cwd ?? ".", folder))),
    mode: isAbove(mode, options.mode ?? "normal") ? options.mode : mode,
    deny: [...(options.deny ?? []), ...deny],
    sandbox: options.sandbox ?? (sandbox || undefined),
    // Lowered from `auto`, it would otherwise run its checks, and so the model's code, unconfined.
    keepSandbox: options.keepSandbox || (mode === "auto" && sandbox !== false),
  };
}

/** One session of a pool: what outlasts its time in memory, and what its watchers are told besides its events. */
export class PooledSession implements Feed {
  readonly live: LiveSession;
  /** Why the last detached command failed, until the next begins. */
  failure?: Activity["failure"];
  /** Detached commands that are not over. Watchers must not see the session idle before they can see why one failed. */
  detached = 0;
  /** Text that never reached the model. It is kept for `take_back`, and never sent. */
  readonly unsent: string[] = [];
  /** Detached messages whose turn has not come. */
  readonly #waiting = new Set<Message>();
  /** Rules that were answered with "always". They hold for this session, and are not saved for the project. */
  readonly #approved: string[] = [];
  readonly #listeners = new Set<() => void>();
  readonly #file: string;
  readonly #data: string;
  readonly #options: LiveSessionOptions;
  #start = newFeedStart();
  #fileVersion?: string;
  #workStart?: number;
  #restrictions?: Restrictions;

  constructor(file: string, data: string, options: LiveSessionOptions) {
    this.#file = file;
    this.#data = data;
    this.#options = options;
    const remember = (rule: string) => void this.#approved.push(rule);
    const create: CreateSession = async ({ allow = [], ...given }) => {
      const session = await createSession({
        ...restricted(given, this.#restrictions),
        allow: [...allow, ...this.#approved],
        remember,
      }).catch((error: unknown) => {
        throw error instanceof UsageError ? new HostError("cannot_open", error.message) : error;
      });
      await new StoredMode(data, file).restore(session).catch(async (error: Error) => {
        await session.close();
        throw new HostError("cannot_open", `Cannot read this session's mode: ${error.message}`);
      });
      return session;
    };
    this.live = new LiveSession({ askByEvents: true, ...options, create });
  }

  /** Whether it has anything that its file would not bring back. */
  get hasState(): boolean {
    return (
      this.live.handle.hasSettings || this.#approved.length > 0 || this.unsent.length > 0 || Boolean(this.#restrictions)
    );
  }

  /** Once another pi2 has written to the file, the events so far no longer add up to the session. */
  get start(): number {
    const stats = this.live.handle.inMemory ? null : statSync(this.#file, { throwIfNoEntry: false });
    const version = stats === null ? undefined : `${stats?.size}`;
    if (version && this.#fileVersion && version !== this.#fileVersion) this.#start = newFeedStart();
    this.#fileVersion = version;
    return this.#start;
  }

  get isOpen(): boolean {
    return this.live.handle.inMemory || this.live.busy;
  }

  get lastEventId(): number {
    return this.live.lastEventId;
  }

  get workStart(): number {
    return this.#workStart ?? this.lastEventId;
  }

  get questions(): Feed["questions"] {
    return this.live.questions;
  }

  get activity(): Activity {
    const waiting = [...this.#waiting].map(({ text }) => text);
    return {
      busy: this.live.busy || this.detached > 0,
      queued: [...this.unsent, ...this.#queued(), ...waiting],
      failure: this.failure,
    };
  }

  subscribe: Feed["subscribe"] = (options) => this.live.subscribe(options);

  onActivity(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  changed(): void {
    for (const listener of this.#listeners) listener();
  }

  /** A session takes these when it opens, so one that is in memory is released. */
  restrict(restrictions: Restrictions): Promise<unknown> {
    return this.live.inOrder(() => {
      this.#restrictions = restrictions;
      return this.live.handle.release();
    });
  }

  async snapshot(part: SnapshotOptions): Promise<Snapshot> {
    const { lastEventId } = this;
    if (!this.isOpen) {
      const { events, omitted } = await this.#onCopy((copy) => copy.execute({ type: "transcript", ...part }));
      // Else a turn began meanwhile, and the copy may have a part of it.
      if (lastEventId === this.lastEventId) return { events, omitted, questions: [], busy: false, lastEventId };
    }
    return this.live.snapshot(part);
  }

  /** A `detached` message joins the running turn, or else starts one, and can be taken back until then. */
  async execute(command: Command, options: RequestOptions, detached = false): Promise<SessionEvent> {
    const answering = this.#execute(command, options, detached);
    this.changed();
    try {
      const answer = await answering;
      if (command.type === "set_mode" && !this.#options.noSession)
        new StoredMode(this.#data, this.#file).write(command.mode);
      if (answer.type === "ok" && !UNANNOUNCED.includes(command.type)) this.live.publish(answer);
      if (command.type !== "take_back" && command.type !== "abort") return answer;
      const { queued } = answer as SessionEvent & { queued: string[] };
      const waiting = [...this.#waiting].map(({ text }) => text);
      this.#waiting.clear();
      return Object.assign(answer, { queued: [...this.unsent.splice(0), ...queued, ...waiting] });
    } finally {
      // A message can arrive just after the turn that it was meant for.
      if (!this.live.busy) await this.#holdQueued();
      this.changed();
    }
  }

  async #execute(command: Command, options: RequestOptions, detached: boolean): Promise<SessionEvent> {
    const { live } = this;
    const { type } = command;
    const waits = detached && isMessage(command);
    if (!isExclusive(type) && !waits) {
      if (this.isOpen || !READ_ONLY.includes(type)) return live.execute(command, options);
      return this.#onCopy((copy) => copy.execute(command), options.client?.onEvent);
    }
    if (live.pending > MAX_WAITING)
      throw new HostError("overloaded", `${MAX_WAITING} requests are waiting for this session already.`);
    if (waits) this.#waiting.add(command);

    const work = async (run: Run, overtaking: boolean) => {
      if (waits && !this.#waiting.delete(command)) throw new HostError("cancelled", "The message was taken back.");
      if (overtaking) return run(command);
      this.failure = undefined;
      this.#workStart = this.lastEventId;
      try {
        return await (command.type === "fork" ? this.#fork(run, command) : run(command));
      } finally {
        this.#workStart = undefined;
        await this.#holdQueued();
      }
    };
    return live.inOrder(work, { ...options, type });
  }

  /** The session object goes on in the copy, whereas this id must go on standing for the original. */
  async #fork(run: Run, command: Command<"fork">): Promise<SessionEvent> {
    const forked = await run<"fork">(command);
    await this.live.handle.release();
    const mode = new StoredMode(this.#data, this.#file).read();
    if (mode) new StoredMode(this.#data, forked.file).write(mode);
    return forked;
  }

  /** The next turn would read it, and nobody has asked for that. */
  async #holdQueued(): Promise<void> {
    if (this.#queued().length === 0) return;
    const taken = await this.live.handle.session?.execute({ type: "take_back" }).catch(() => undefined);
    this.unsent.push(...(taken?.queued ?? []));
  }

  #queued(): string[] {
    const { inMemory, session } = this.live.handle;
    const { steering = [], followUps = [] } = (inMemory && session?.state.queued) || {};
    return [...steering, ...followUps].map(typedPart);
  }

  /** Neither locks the file nor starts an MCP server. */
  async #onCopy<Result>(
    work: (copy: Session) => Promise<Result>,
    onEvent?: LiveSessionOptions["onEvent"],
  ): Promise<Result> {
    const sessionId = existsSync(this.#file) ? this.#options.sessionId : undefined;
    const copy = await this.live.handle.create({ noSession: true, sessionId, startServers: false, onEvent });
    return work(copy).finally(() => copy.close());
  }
}
