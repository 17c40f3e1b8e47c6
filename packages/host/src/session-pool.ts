// An entry of its own, so that a front end with one session does not load it.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Answer, Command, CommandName, SessionEvent, SessionInfo } from "@pi2/sdk";
import { listSessions, type Restrictions, readSetup, type Setup, sessionPath } from "@pi2/sdk/manage";
import { withinCeiling } from "./command-terms.ts";
import type { Feed } from "./feed.ts";
import { closedError, HostError } from "./host-error.ts";
import type { LiveSession } from "./live-session.ts";
import type { LiveSessionOptions, RequestOptions } from "./options.ts";
import { isMessage, PooledSession } from "./pooled-session.ts";
import { isQuestion } from "./questions.ts";
import type { RunInfo } from "./runs/record.ts";

export type { Activity, Feed } from "./feed.ts";
export { RunFeed } from "./run-feed.ts";

export interface SessionPoolOptions extends LiveSessionOptions {
  /** How long a session stays in memory after its last use; a minute by default. */
  idleMs?: number;
}

export interface ListedSession extends SessionInfo {
  id: string;
  busy: boolean;
  /** It has a question open. */
  waiting: boolean;
}

export interface StartOptions {
  /** A later failure is reported under this. */
  requestId?: string | number;
  /** The run that the command resumes. */
  resumes?: Pick<RunInfo, "id" | "kind"> & { inPlace: boolean };
  /** They hold for the session from now on, on top of the pool's own. */
  restrictions?: Restrictions;
}

interface Entry {
  session: PooledSession;
  /** Requests, which keep it in memory. */
  users: number;
  /** They do not keep it in memory: an open page must not lock the session's file for good. */
  watchers: number;
  /** Somebody may come back for its events. */
  followed: boolean;
  idle?: NodeJS.Timeout;
}

const MAX_IN_USE = 500;
/** How long `start` waits to see whether a command is refused. */
const BEGIN_MS = 1000;
/** How long events are kept for a client that has lost its connection. */
const EVENTS_KEPT_MS = 10 * 60_000;

const idOf = (path: string) => basename(path, ".jsonl");

const begins = (event: SessionEvent) => event.type === "turn_start" || event.type === "goal_start" || isQuestion(event);

/** A project's sessions, by id. Each is in memory, with its file locked, only while it is in use. */
export class SessionPool {
  readonly #setup: Setup;
  readonly #options: LiveSessionOptions;
  readonly #idleMs: number;
  readonly #entries = new Map<string, Entry>();
  #inUse = 0;
  /** The id of the session whose goal works in the project's own files. */
  #goalInPlace?: string;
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
    return this.#entries.get(id)?.session.live.busy ?? false;
  }

  /** Whether it is in memory here, and so in no other process. */
  isOpen(id: string): boolean {
    return this.#entries.get(id)?.session.isOpen ?? false;
  }

  isWatched(id: string): boolean {
    return Boolean(this.#entries.get(id)?.watchers);
  }

  async exists(id: string): Promise<boolean> {
    return existsSync(await sessionPath(this.#setup, id)) || this.isBusy(id);
  }

  async list(): Promise<ListedSession[]> {
    return (await listSessions(this.#setup)).map((info) => {
      const id = idOf(info.path);
      const waiting = Boolean(this.#entries.get(id)?.session.questions.length);
      return { ...info, id, busy: this.isBusy(id), waiting };
    });
  }

  /** Runs a command in the session with this id, which its first message creates. A `fork` leaves it as it is. */
  async execute<Name extends CommandName>(
    id: string,
    given: Command<Name> & { type: Name },
    options: RequestOptions = {},
  ): Promise<Answer<Name>> {
    const command = withinCeiling(given as Command, this.#options.ceiling);
    const answer = this.#use(id, ({ session }) =>
      this.#admitGoal(id, command, () => session.execute(command, options)),
    );
    return answer as Promise<Answer<Name>>;
  }

  /**
   * Runs a command with no client, and lets its questions wait. Resolves once it has begun or is queued, to the id of
   * the last event before it. A failure after that goes to the session's watchers.
   */
  start(id: string, given: Command, { requestId, resumes, restrictions }: StartOptions = {}): Promise<number> {
    return new Promise((resolve, reject) => {
      const command = withinCeiling(given, this.#options.ceiling);
      this.#use(id, async (entry) => {
        const { session } = entry;
        const before = session.start + session.lastEventId;
        let [accepted, begun] = [false, false];
        const accept = () => {
          accepted = entry.followed = true;
          resolve(before);
        };
        const onEvent = (event: SessionEvent) => {
          begun ||= begins(event);
          if (begun || (event.type === "status" && event.key === "queue" && !isMessage(command))) accept();
        };
        const timer = setTimeout(accept, BEGIN_MS);
        session.detached++;
        try {
          const options = { client: { attended: true, onEvent } };
          if (restrictions) await session.restrict(restrictions);
          const execute = () => session.execute(command, options, true);
          // A goal is a run by itself.
          const host = resumes?.kind === "session" && (await (await session.live.open()).runHost());
          if (host) await host.during(execute, resumes.id);
          else await (resumes?.inPlace === false ? execute() : this.#admitGoal(id, command, execute));
          accept();
        } catch (error) {
          if (error instanceof HostError && error.kind === "cancelled") return accept();
          if (!accepted) throw error;
          if (isMessage(command) && !begun) session.unsent.push(command.text);
          session.failure = { message: error instanceof Error ? error.message : String(error), request_id: requestId };
          session.live.publish({ type: "error", recoverable: true, ...session.failure });
        } finally {
          clearTimeout(timer);
          session.detached--;
          session.changed();
        }
      }).catch(reject);
    });
  }

  /** Takes the session out of memory, once the requests before this one are done. The next opens it again. */
  release(id: string, options?: RequestOptions): Promise<void> {
    return this.whileReleased(id, async () => {}, options);
  }

  /** Also holds back later requests while `work` runs, which may then open the session's file itself. */
  whileReleased<Result>(id: string, work: () => Promise<Result>, options?: RequestOptions): Promise<Result> {
    return this.use(id, (live) => live.inOrder(() => live.handle.release().then(work), options));
  }

  /** Keeps the session from being dropped while `work` runs, as for a subscription. */
  use<Result>(id: string, work: (live: LiveSession) => Promise<Result>): Promise<Result> {
    return this.#use(id, ({ session }) => work(session.live));
  }

  /** Lets `work` follow the session, which need not exist yet. It neither opens the session nor keeps it in memory. */
  async watch<Result>(id: string, work: (feed: Feed) => Promise<Result>): Promise<Result> {
    const entry = this.#entry(id, await sessionPath(this.#setup, id));
    this.#entries.set(id, entry);
    entry.watchers++;
    entry.followed = true;
    try {
      return await work(entry.session);
    } finally {
      if (--entry.watchers === 0 && entry.users === 0) this.#releaseLater(id, entry);
    }
  }

  /** Gives the running turns `graceMs` to end, and then aborts them. */
  async close(graceMs = 0): Promise<void> {
    this.#closed = true;
    const sessions = [...this.#entries.values()].map(({ session }) => session.live);
    await Promise.race([Promise.all(sessions.map((live) => live.finish())), sleep(graceMs, undefined, { ref: false })]);
    // Nobody asked for these runs to stop, so they are listed as interrupted.
    for (const live of sessions) if (live.busy) (await live.runHost()).interrupt();
    await Promise.all(sessions.map((live) => live.close()));
  }

  /** Ends the sessions' processes at once, for when there is no time to `close`. */
  kill(): void {
    for (const { session } of this.#entries.values()) session.live.kill();
  }

  #entry(id: string, file: string): Entry {
    if (this.#closed) throw closedError();
    const known = this.#entries.get(id);
    if (known) return known;
    const session = new PooledSession(file, this.#setup.places.data, { ...this.#options, sessionId: id });
    return { session, users: 0, watchers: 0, followed: false };
  }

  async #use<Result>(id: string, work: (entry: Entry) => Promise<Result>): Promise<Result> {
    // It refuses an id that could not be a file's name.
    const entry = this.#entry(id, await sessionPath(this.#setup, id));
    if (entry.users === 0 && this.#inUse >= MAX_IN_USE)
      throw new HostError("overloaded", `${MAX_IN_USE} sessions are in use already.`);
    this.#entries.set(id, entry);
    if (entry.users++ === 0) this.#inUse++;
    try {
      return await work(entry);
    } finally {
      if (--entry.users === 0) {
        this.#inUse--;
        this.#releaseLater(id, entry);
      }
    }
  }

  /** Two goals in the same files would each take the other's changes for tampering, and put them back. */
  async #admitGoal<Result>(id: string, command: Command, work: () => Promise<Result>): Promise<Result> {
    const inPlace = command.type === "goal" ? !command.branch : command.type === "resume_goal";
    if (!inPlace) return work();
    if (this.#goalInPlace !== undefined) {
      const message = `Session "${this.#goalInPlace}" has a goal in the project's files. Give this one a branch, or wait.`;
      throw new HostError("goal_running", message);
    }
    this.#goalInPlace = id;
    return work().finally(() => {
      this.#goalInPlace = undefined;
    });
  }

  #releaseLater(id: string, entry: Entry): void {
    const { live } = entry.session;
    const after = (ms: number, step: (untouched: () => boolean) => unknown) => {
      clearTimeout(entry.idle);
      const timer = setTimeout(() => step(() => entry.users === 0 && entry.idle === timer), ms).unref();
      entry.idle = timer;
    };
    const forget = (untouched: () => boolean) =>
      untouched() && entry.watchers === 0 && !entry.session.hasState && this.#entries.delete(id);

    after(this.#idleMs, async (untouched) => {
      const { session, inMemory } = live.handle;
      // Closing it would end a server that the model has started.
      const jobs = untouched() && inMemory && (await session?.execute({ type: "jobs" }).catch(() => undefined));
      if (!untouched()) return;
      if (live.busy || (jobs && jobs.jobs.length > 0)) return this.#releaseLater(id, entry);
      await live.handle.release();
      if (untouched()) after(entry.followed ? EVENTS_KEPT_MS : 0, forget);
    });
  }
}
