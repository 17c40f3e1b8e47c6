// An entry of its own, so that a front end with one session does not load it.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Answer, type Command, type CommandName, createSession, type SessionInfo, UsageError } from "@pi2/sdk";
import { listSessions, readSetup, type Setup, sessionPath } from "@pi2/sdk/manage";
import { isExclusive, READ_ONLY, withinCeiling } from "./command-terms.ts";
import { closedError, HostError } from "./host-error.ts";
import { LiveSession, type LiveSessionOptions, type RequestOptions } from "./live-session.ts";
import type { CreateSession } from "./session-handle.ts";

export interface SessionPoolOptions extends LiveSessionOptions {
  /** How long a session stays in memory after its last use; a minute by default. */
  idleMs?: number;
}

export interface ListedSession extends SessionInfo {
  id: string;
  busy: boolean;
}

interface PooledSession {
  live: LiveSession;
  /** Rules that were answered with "always". They hold for this session, and are not saved for the project. */
  approved: string[];
  users: number;
  idle?: NodeJS.Timeout;
}

const MAX_IN_USE = 500;
const MAX_WAITING = 32;

const idOf = (path: string) => basename(path, ".jsonl");

/** A project's sessions, by id. Each is in memory, with its file locked, only while it is in use. */
export class SessionPool {
  readonly #setup: Setup;
  readonly #options: LiveSessionOptions;
  readonly #idleMs: number;
  readonly #sessions = new Map<string, PooledSession>();
  #inUse = 0;
  /** The id of the session that has a goal. */
  #goal?: string;
  #closed = false;

  /** The options are for every session. */
  static async open({ idleMs = 60_000, ...options }: SessionPoolOptions = {}): Promise<SessionPool> {
    return new SessionPool(await readSetup(options, () => {}), options, idleMs);
  }

  private constructor(setup: Setup, options: LiveSessionOptions, idleMs: number) {
    this.#setup = setup;
    this.#options = options;
    this.#idleMs = idleMs;
  }

  isBusy(id: string): boolean {
    return this.#sessions.get(id)?.live.busy ?? false;
  }

  async exists(id: string): Promise<boolean> {
    return existsSync(await sessionPath(this.#setup, id)) || this.isBusy(id);
  }

  async list(): Promise<ListedSession[]> {
    const stored = await listSessions(this.#setup);
    return stored.map((info) => ({ ...info, id: idOf(info.path), busy: this.isBusy(idOf(info.path)) }));
  }

  /** Runs a command in the session with this id, which its first message creates. A `fork` leaves it as it is. */
  async execute<Name extends CommandName>(
    id: string,
    given: Command<Name> & { type: Name },
    options: RequestOptions = {},
  ): Promise<Answer<Name>> {
    const command = withinCeiling(given as Command, this.#options.ceiling);
    const { type } = command;
    const execute = () => this.use(id, (live) => this.#execute(id, live, command, options));
    if (type !== "goal" && type !== "resume_goal") return execute() as Promise<Answer<Name>>;
    // Each would take the other's changes for tampering, and put them back.
    if (this.#goal !== undefined) {
      const message = `Session "${this.#goal}" is working on a goal, and a project has one at a time.`;
      throw new HostError("goal_running", message);
    }
    this.#goal = id;
    return execute().finally(() => {
      this.#goal = undefined;
    }) as Promise<Answer<Name>>;
  }

  /** Takes the session out of memory, once the requests before this one are done. The next opens it again. */
  release(id: string, options?: RequestOptions): Promise<void> {
    return this.use(id, (live) => live.inOrder(async () => void (await live.handle.release()), options));
  }

  /** Keeps the session from being dropped while `work` runs, as for a subscription. */
  async use<Result>(id: string, work: (live: LiveSession) => Promise<Result>): Promise<Result> {
    // It refuses an id that could not be a file's name.
    await sessionPath(this.#setup, id);
    if (this.#closed) throw closedError();
    const pooled = this.#sessions.get(id) ?? this.#create(id);
    if (pooled.users === 0 && this.#inUse >= MAX_IN_USE)
      throw new HostError("overloaded", `${MAX_IN_USE} sessions are in use already.`);
    this.#sessions.set(id, pooled);
    clearTimeout(pooled.idle);
    if (pooled.users++ === 0) this.#inUse++;
    try {
      return await work(pooled.live);
    } finally {
      if (--pooled.users === 0) {
        this.#inUse--;
        this.#releaseLater(id, pooled);
      }
    }
  }

  /** Gives the running turns `graceMs` to end, and then aborts them. */
  async close(graceMs = 0): Promise<void> {
    this.#closed = true;
    const sessions = [...this.#sessions.values()].map(({ live }) => live);
    await Promise.race([Promise.all(sessions.map((live) => live.finish())), sleep(graceMs, undefined, { ref: false })]);
    await Promise.all(sessions.map((live) => live.close()));
  }

  /** Ends the sessions' processes at once, for when there is no time to `close`. */
  kill(): void {
    for (const { live } of this.#sessions.values()) live.kill();
  }

  #create(sessionId: string): PooledSession {
    const approved: string[] = [];
    const remember = (rule: string) => void approved.push(rule);
    const create: CreateSession = ({ allow = [], ...options }) =>
      createSession({ ...options, allow: [...allow, ...approved], remember }).catch((error: unknown) => {
        throw error instanceof UsageError ? new HostError("cannot_open", error.message) : error;
      });
    const live = new LiveSession({ askByEvents: true, ...this.#options, sessionId, create });
    return { live, approved, users: 0 };
  }

  async #execute(id: string, live: LiveSession, command: Command, options: RequestOptions): Promise<unknown> {
    const { handle } = live;
    if (isExclusive(command.type) && live.pending > MAX_WAITING)
      throw new HostError("overloaded", `${MAX_WAITING} requests are waiting for this session already.`);
    // The session object goes on in the copy, whereas this id must go on standing for the original.
    if (command.type === "fork")
      return live.inOrder((run) => run(command).then((forked) => handle.release().then(() => forked)), options);
    if (handle.inMemory || live.busy || !READ_ONLY.includes(command.type)) return live.execute(command, options);

    const sessionId = (await this.exists(id)) ? id : undefined;
    const onEvent = options.client?.onEvent;
    const copy = await handle.create({ noSession: true, sessionId, startServers: false, onEvent });
    return copy.execute(command).finally(() => copy.close());
  }

  #releaseLater(id: string, pooled: PooledSession): void {
    const { live, approved } = pooled;
    const untouched = () => pooled.users === 0 && pooled.idle === timer;
    const timer = setTimeout(async () => {
      const { session, inMemory } = live.handle;
      // Closing it would end a server that the model has started.
      const jobs = inMemory && (await session?.execute({ type: "jobs" }).catch(() => undefined));
      if (!untouched()) return;
      if (live.busy || (jobs && jobs.jobs.length > 0)) return this.#releaseLater(id, pooled);
      await live.handle.release();
      if (untouched() && !live.handle.hasSettings && approved.length === 0) this.#sessions.delete(id);
    }, this.#idleMs).unref();
    pooled.idle = timer;
  }
}
