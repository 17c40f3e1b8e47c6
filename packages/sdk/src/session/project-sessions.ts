import { existsSync } from "node:fs";
import { join } from "node:path";
import { credentialsFile } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import { gitSnapshots, type OpenSession, SessionError, SessionStore } from "@pi2/session";
import { quote } from "@pi2/tools/internal";
import { foldersDownTo } from "../config/places.ts";
import type { Setup } from "../setup/setup.ts";

/** Which session to work in. With none of these, a new one. */
export interface SessionChoice {
  /** This project's latest. */
  continue?: boolean;
  /** A number from the listing, or a path. */
  resume?: string;
  /** A copy of the first so many turns of that session, or else of the latest. */
  forkAt?: number;
  /** @internal The one that this goal was logged in, if it is still there. Empty for the latest goal. */
  ofGoal?: string;
  /** The one whose file has this name, which is started if there is none. It is never forked. */
  sessionId?: string;
  /** A new one that is never written to disk. With `sessionId`, it starts as a copy of that conversation. */
  noSession?: boolean;
}

export const sessionFolder = ({ config, places }: Setup) => config.sessionDir ?? join(places.data, "sessions");

/** The sessions and checkpoints of the project that the user is in. */
export class ProjectSessions {
  readonly store: SessionStore;
  readonly #setup: Setup;
  readonly #checkpoints: string;

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#checkpoints = join(setup.ownCheckout?.folder ?? setup.places.data, "checkpoints");
    this.store = new SessionStore(sessionFolder(setup), setup.places.root, {
      checkpoints: this.#checkpoints,
      formerProject: setup.places.formerRoot,
    });
  }

  async open(choice: SessionChoice, notify: (message: string) => void): Promise<OpenSession> {
    if (choice.ofGoal !== undefined) {
      const { session } = (await import("./goals.ts")).findGoal(this.#setup.places, choice.ofGoal).state;
      return existsSync(session) ? asUsage(() => this.store.open(session, { ifBusy: "refuse" })) : this.store.create();
    }
    if (choice.sessionId !== undefined) return this.#named(choice.sessionId, choice.noSession, notify);
    const old = choice.continue || choice.resume !== undefined || choice.forkAt !== undefined;
    if (!old) return this.store.create({ inMemory: choice.noSession });
    if (choice.noSession)
      throw new UsageError("--no-session starts a new conversation, so it cannot continue or fork one.");

    const path = await this.find(choice.resume);
    const session: Awaited<ReturnType<SessionStore["adopt"]>> = await asUsage(() =>
      choice.forkAt === undefined ? this.store.adopt(path) : this.store.fork(path, choice.forkAt),
    );
    const { journal, busy, adopted, damaged } = session;
    if (busy) notify(`That session is open in process ${busy.pid}, so this is a fork of it: ${journal.path}`);
    if (adopted) notify(`That session was ${adopted.moved ? "moved" : "copied"} here from ${adopted.from}.`);
    if (damaged.length > 0) notify(damageNotice(path, damaged));
    return session;
  }

  async #named(id: string, inMemory: boolean | undefined, notify: (message: string) => void): Promise<OpenSession> {
    const { store } = this;
    const session = await asUsage(async () => (inMemory ? store.copyInMemory(store.pathOf(id)) : store.named(id)));
    if (session.damaged.length > 0) notify(damageNotice(session.journal.path, session.damaged));
    return session;
  }

  /** The path of a session by its number or path, or else of the latest. */
  async find(reference?: string): Promise<string> {
    const { cwd, root } = this.#setup.places;
    const path =
      reference === undefined ? this.store.latest() : await asUsage(async () => this.store.find(reference, cwd));
    if (path) return path;
    const ways = (await this.store.moved())
      .filter(({ certain }, index, all) => certain || (index < 3 && !all[0]?.certain))
      .map(
        ({ project, certain, sessions }) =>
          `\n${certain ? "It was" : "If it was"} ${project}, resume that session here: pi2 --resume ${quote(sessions[0] ?? "")}`,
      );
    throw new UsageError(`${root} has no session to continue.${ways.join("")}`);
  }

  snapshotsOf({ id: owner, project }: { id: string; project?: string }) {
    const { env, places, config } = this.#setup;
    const ours = [config.file, credentialsFile(places.config), places.data, places.cache, sessionFolder(this.#setup)];
    if (config.trace?.dir) ours.push(config.trace.dir);
    // A goal's checkout is itself under the data home.
    const exclude = ours.filter((folder) => foldersDownTo(folder, places.root).length === 0);
    const [, ...added] = places.workspace;
    const { maxMb } = config.checkpoints ?? {};
    const limits = maxMb === undefined ? {} : { storeBytes: maxMb * 1024 * 1024 };
    const roots = [places.root, ...added] as const;
    return gitSnapshots({ folder: this.#checkpoints, roots, project, owner, env, exclude, limits });
  }
}

const damageNotice = (path: string, lines: number[]) =>
  `${path} is damaged at line ${lines.slice(0, 10).join(", ")}; the rest was read.`;

/** The file that the session with this id has, or would have. */
export const sessionPath = (setup: Setup, id: string) =>
  asUsage(async () => new ProjectSessions(setup).store.pathOf(id));

/** Turns a `SessionError` into a `UsageError`, since the user can fix it. */
export function asUsage<Result>(work: () => Promise<Result>): Promise<Result> {
  return work().catch((error: unknown) => {
    throw error instanceof SessionError ? new UsageError(error.message) : error;
  });
}
