import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { SessionOptions } from "@pi2/sdk";
import { listSessions, type Setup, sessionPath } from "@pi2/sdk/internal/manage";
import type { Admitted } from "./admission.ts";
import { type Client, HostedSession, idOf, type Reply } from "./hosted-session.ts";
import { Refusal, shuttingDown } from "./refusal.ts";

const MAX_IN_USE = 500;

interface Place {
  session: HostedSession;
  requests: number;
  idle?: NodeJS.Timeout;
}

/** The project's sessions, by id. */
export class SessionPool {
  readonly #setup: Setup;
  readonly #options: SessionOptions;
  readonly #idleMs: number;
  readonly #places = new Map<string, Place>();
  #inUse = 0;
  /** The id of the session that has a goal. */
  #goal?: string;
  #closed = false;

  constructor(setup: Setup, options: SessionOptions, idleMs: number) {
    this.#setup = setup;
    this.#options = options;
    this.#idleMs = idleMs;
  }

  isBusy(id: string): boolean {
    return this.#places.get(id)?.session.busy ?? false;
  }

  async exists(id: string): Promise<boolean> {
    return existsSync(await sessionPath(this.#setup, id)) || this.isBusy(id);
  }

  async list() {
    return (await listSessions(this.#setup)).map(({ path, title, time, model, messages, cost_usd, problem }) => {
      const session_id = idOf(path);
      return { session_id, title, time, model, messages, cost_usd, busy: this.isBusy(session_id), problem };
    });
  }

  async run(id: string, command: Admitted, client: Client): Promise<Reply> {
    if (command.type !== "goal" && command.type !== "resume_goal") return this.#run(id, command, client);
    // Each would take the other's changes for tampering, and put them back.
    if (this.#goal !== undefined)
      throw new Refusal(409, `Session "${this.#goal}" is working on a goal, and a project has one at a time.`);
    this.#goal = id;
    return this.#run(id, command, client).finally(() => {
      this.#goal = undefined;
    });
  }

  /** Gives the running turns `graceMs` to end, and then aborts them. */
  async close(graceMs: number): Promise<void> {
    this.#closed = true;
    const sessions = [...this.#places.values()].map(({ session }) => session);
    const ended = Promise.all(sessions.map((session) => session.retire()));
    await Promise.race([ended, sleep(graceMs, undefined, { ref: false })]);
    await Promise.all(sessions.map((session) => session.release()));
    await ended;
  }

  kill(): void {
    for (const { session } of this.#places.values()) session.kill();
  }

  async #run(id: string, command: Admitted, client: Client): Promise<Reply> {
    const path = await sessionPath(this.#setup, id);
    if (this.#closed) throw shuttingDown();
    const place = this.#places.get(id) ?? { session: new HostedSession(path, this.#options), requests: 0 };
    if (place.requests === 0 && this.#inUse >= MAX_IN_USE)
      throw new Refusal(429, `${MAX_IN_USE} sessions are in use already.`, { "Retry-After": "1" });
    this.#places.set(id, place);
    clearTimeout(place.idle);
    if (place.requests++ === 0) this.#inUse++;
    try {
      return await place.session.run(command, client);
    } finally {
      if (--place.requests === 0) {
        this.#inUse--;
        this.#evictLater(id, place);
      }
    }
  }

  #evictLater(id: string, place: Place): void {
    const { session } = place;
    const untouched = () => place.requests === 0 && place.idle === timer;
    const timer = setTimeout(async () => {
      // Closing it would end a server that the model has started.
      const working = await session.hasJobs();
      if (!untouched()) return;
      if (working) return this.#evictLater(id, place);
      await session.release();
      if (untouched() && !session.remembers) this.#places.delete(id);
    }, this.#idleMs).unref();
    place.idle = timer;
  }
}
