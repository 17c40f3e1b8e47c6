import { existsSync } from "node:fs";
import { basename } from "node:path";
import { oneLine, RpcError, RunClient } from "@pi2/client";
import { type Feed, RunFeed, type SessionPool } from "@pi2/host/pool";
import { isUnderWay, type RunInfo, Runs } from "@pi2/host/runs";
import type { Command, SessionEvent } from "@pi2/sdk";
import { type Setup, sessionPath } from "@pi2/sdk/manage";
import { Refusal } from "../refusal.ts";
import { type Powers, requireWithinBounds, whyOnlyWatched } from "./bounds.ts";

/** For a client that has lost its connection to come back without a gap. */
const FEED_KEPT_MS = 30_000;

/** A session of the pool, and the run in another process that has it for now, if any. */
export interface Target {
  session: string;
  elsewhere?: RunInfo;
}

interface Shared {
  opened: Promise<{ client: RunClient; feed: Feed } | undefined>;
  users: number;
  idle?: NodeJS.Timeout;
}

/** Finds the process that hosts a session or a run: this one, or another, which is reached through the run's socket. */
export class Hosts {
  readonly runs: Runs;
  readonly #pool: SessionPool;
  readonly #setup: Setup;
  readonly #powers: Powers;
  readonly #feeds = new Map<string, Shared>();
  #closed = false;

  constructor(pool: SessionPool, setup: Setup, powers: Powers) {
    this.runs = new Runs(setup.places, setup.env);
    this.#pool = pool;
    this.#setup = setup;
    this.#powers = powers;
  }

  /** Only by its whole id, and only of this project. */
  async run(id: string): Promise<RunInfo> {
    const run = (await this.runs.list()).find((each) => each.id === id);
    if (run) return run;
    throw new Refusal(404, `This project has no run "${oneLine(id, 60)}". GET /v1/runs lists them.`);
  }

  async ofSession(session: string): Promise<Target> {
    if (this.#pool.isOpen(session)) return { session };
    const file = await sessionPath(this.#setup, session);
    const runs = existsSync(file) ? await this.runs.list() : [];
    return { session, elsewhere: runs.find((run) => run.session === file && isUnderWay(run)) };
  }

  /** A run that has no session here gets one when it is resumed. */
  async ofRun(run: RunInfo): Promise<Target> {
    const named = basename(run.session, ".jsonl");
    const isOurs = (await sessionPath(this.#setup, named).catch(() => undefined)) === run.session;
    const session = isOurs ? named : `run-${run.id}`;
    return { session, elsewhere: isUnderWay(run) && !this.#pool.isOpen(session) ? run : undefined };
  }

  /** Resolves to nothing if the run's process has gone. */
  async execute(run: RunInfo, command: Command): Promise<SessionEvent | undefined> {
    const client = await this.#connect(run);
    if (!client) return undefined;
    try {
      requireWithinBounds(command, client.status, this.#powers);
      return await client.execute(command);
    } catch (error) {
      throw error instanceof RpcError ? new Refusal(400, error.message) : error;
    } finally {
      client.close();
    }
  }

  async watch<Result>({ session, elsewhere }: Target, work: (feed: Feed) => Promise<Result>): Promise<Result> {
    if (!elsewhere || this.#closed) return this.#pool.watch(session, work);
    const shared = this.#feeds.get(elsewhere.id) ?? this.#share(elsewhere);
    clearTimeout(shared.idle);
    shared.users++;
    const opened = await shared.opened;
    try {
      return await (opened ? work(opened.feed) : this.#pool.watch(session, work));
    } finally {
      if (--shared.users === 0) shared.idle = setTimeout(() => opened?.client.close(), FEED_KEPT_MS).unref();
    }
  }

  /** The runs go on. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const { opened } of [...this.#feeds.values()]) (await opened)?.client.close();
  }

  #share(run: RunInfo): Shared {
    const open = async () => {
      const client = await this.#connect(run);
      return client && { client, feed: await RunFeed.open(client, (status) => whyOnlyWatched(status, this.#powers)) };
    };
    // It fails only if the run ends meanwhile.
    const shared = { opened: open().catch(() => undefined), users: 0 };
    this.#feeds.set(run.id, shared);
    void shared.opened.then((opened) => opened?.client.closed).then(() => this.#feeds.delete(run.id));
    return shared;
  }

  async #connect(run: RunInfo): Promise<RunClient | undefined> {
    const transport = await this.runs.connect(run);
    const client = transport && (await RunClient.open(transport));
    // Its process may have gone on to other work.
    if (client?.status.run.id === run.id && isUnderWay(client.status.run)) return client;
    client?.close();
    return undefined;
  }
}
