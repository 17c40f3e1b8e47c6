import { isAbsolute, resolve } from "node:path";
import { type McpServer, RequestError, type SessionInfo } from "@agentclientprotocol/sdk";
import { type SessionOptions, type Stop, UsageError } from "@pi2/sdk";
import { listSessions, readSetup, removeSession } from "@pi2/sdk/manage";
import { type Editor, EditorSession, idOf } from "./editor-session.ts";

/** The editor's parameters for a session that it opens. */
export interface OpenParams {
  sessionId?: string;
  cwd: string;
  additionalDirectories?: string[];
  mcpServers?: McpServer[];
}

/** The sessions of one connection: those that are open, and those on disk. */
export class EditorSessions {
  readonly #options: SessionOptions;
  readonly #open = new Map<string, EditorSession>();
  /** The folder of each session that the editor knows, since a request to delete one gives only the id. */
  readonly #folders = new Map<string, string>();
  #changes: Promise<unknown> = Promise.resolve();

  constructor(options: SessionOptions = {}) {
    this.#options = options;
  }

  get(id: string): EditorSession {
    const session = this.#open.get(id);
    if (!session) throw RequestError.sessionNotFound(id);
    return session;
  }

  cancel(id: string): void {
    this.#open.get(id)?.cancel();
  }

  open(
    { sessionId, cwd, additionalDirectories = [], mcpServers = [] }: OpenParams,
    editor: Editor,
  ): Promise<EditorSession> {
    return this.#inOrder(async () => {
      const relative = [cwd, ...additionalDirectories].find((folder) => !isAbsolute(folder));
      if (relative !== undefined) throw new UsageError(`"${relative}" is not an absolute path.`);
      if (sessionId !== undefined && this.#open.has(sessionId)) await this.#close(sessionId);
      else if (sessionId !== undefined && !(await this.list(cwd)).some((stored) => stored.sessionId === sessionId))
        throw RequestError.sessionNotFound(sessionId);

      const { addDirs = [], mcpServers: ours } = this.#options;
      const more = {
        addDirs: [...addDirs, ...additionalDirectories],
        mcpServers: { ...ours, ...Object.fromEntries(mcpServers.map(mcpEntry)) },
      };
      const session = await EditorSession.open({ ...this.#options, ...more, cwd, sessionId }, editor);
      this.#open.set(session.id, session);
      this.#folders.set(session.id, cwd);
      return session;
    });
  }

  /** The sessions of the project that `cwd` is in, newest first. */
  async list(cwd = this.#home): Promise<SessionInfo[]> {
    const readable = (await listSessions(await this.#setupIn(cwd))).filter(({ problem }) => !problem);
    for (const { path } of readable) this.#folders.set(idOf(path), cwd);
    return readable.map(({ path, title, time }) => ({ sessionId: idOf(path), cwd, title, updatedAt: time }));
  }

  close(id: string): Promise<void> {
    return this.#inOrder(() => this.#close(id));
  }

  /** Deleting a session that does not exist is no error. */
  delete(id: string): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#open.has(id)) await this.#close(id);
      const setup = await this.#setupIn(this.#folders.get(id) ?? this.#home);
      const found = (await listSessions(setup)).find(({ path }) => idOf(path) === id);
      if (found) await removeSession(setup, found.path);
    });
  }

  closeAll(stop?: Stop): Promise<unknown> {
    return this.#inOrder(() => Promise.allSettled([...this.#open.keys()].map((id) => this.#close(id, stop))));
  }

  kill(): void {
    for (const session of this.#open.values()) session.kill();
  }

  get #home(): string {
    return resolve(this.#options.cwd ?? ".");
  }

  async #close(id: string, stop?: Stop): Promise<void> {
    await this.get(id).close(stop);
    this.#open.delete(id);
  }

  #setupIn(cwd: string) {
    return readSetup({ ...this.#options, cwd }, () => {});
  }

  /** One at a time, so that no session is opened twice, or after the last has been closed. */
  #inOrder<Result>(change: () => Promise<Result>): Promise<Result> {
    const result = this.#changes.then(change);
    this.#changes = result.catch(() => {});
    return result;
  }
}

function mcpEntry(server: McpServer) {
  const byName = (pairs: { name: string; value: string }[]) =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  return [
    server.name,
    "url" in server
      ? { type: server.type, url: server.url, headers: byName(server.headers) }
      : { command: server.command, args: server.args, env: byName(server.env) },
  ] as const;
}
