import { existsSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import type { Spend } from "./digest.ts";
import type { TrajectoryOptions } from "./export/atif.ts";
import type { ExportFormat } from "./export/export.ts";
import { childrenOf, FileStorage, lockSession, openSource, SessionBusy } from "./file-storage.ts";
import { newestFirst, type SessionFile, sessionFiles } from "./folders.ts";
import { type Header, SessionError } from "./format.ts";
import { folderIdOf, headerAt, newHeader, sessionId } from "./header.ts";
import { SessionJournal } from "./journal.ts";
import type { MovedProject, SessionInfo } from "./listing.ts";
import { checkedId, folderName } from "./names.ts";
import { idOf, inspect, type OpenSession, resume, resumeInMemory } from "./resume.ts";
import { MemoryStorage, type Storage } from "./storage.ts";
import { Tree } from "./tree.ts";

export interface StoreOptions {
  /** The folder that `gitSnapshots` is given. With it, a session's checkpoints follow its forks, moves and removal. */
  checkpoints?: string;
  /** @internal The folder above that release 0.1 took for this project. Its sessions from then count as ours too. */
  formerProject?: string;
}

/** The sessions of one project, in a folder of their own under `root`. */
export class SessionStore {
  readonly #root: string;
  readonly #project: string;
  readonly #folder: string;
  readonly #checkpoints?: string;
  readonly #former?: string;

  /** `project` is the absolute path of the project's folder. */
  constructor(root: string, project: string, options: StoreOptions = {}) {
    this.#root = root;
    this.#project = project;
    this.#folder = join(root, folderName(project));
    this.#checkpoints = options.checkpoints;
    this.#former = options.formerProject;
  }

  /** Touches the disk only at the first message, and with `inMemory` never. */
  create({ inMemory = false } = {}): OpenSession {
    const header = newHeader(this.#project);
    return { journal: SessionJournal.start(header, this.#storage(header, inMemory)), history: [], damaged: [] };
  }

  /** Opens the session that has this id, or starts it. One that is open elsewhere is refused. */
  async named(id: string): Promise<OpenSession> {
    const path = this.pathOf(id);
    if (existsSync(path)) return this.open(path, { ifBusy: "refuse" });
    const journal = SessionJournal.start(newHeader(this.#project), new FileStorage(path), id);
    return { journal, history: [], damaged: [] };
  }

  /** @internal The conversation of a session, under a journal that is never written. The session may be open elsewhere. */
  async copyInMemory(path: string): Promise<OpenSession> {
    return resumeInMemory(path, sessionId(newHeader(this.#project)), this.#project);
  }

  /** @internal Where the session that has this id is, or would be. */
  pathOf(id: string): string {
    const name = `${checkedId(id)}.jsonl`;
    return this.#formerFiles().find(({ path }) => basename(path) === name)?.path ?? join(this.#folder, name);
  }

  /** The path of the session that was written last. */
  latest(): string | undefined {
    return this.#files()[0]?.path;
  }

  /** @internal The path that a number from the listing, or a path relative to `cwd`, stands for. */
  find(reference: string, cwd: string): string {
    if (!/^\d+$/.test(reference)) return resolve(cwd, reference);
    const files = this.#files();
    const found = files[Number(reference) - 1];
    if (found) return found.path;
    throw new SessionError(`There is no session ${reference}: this project has ${files.length}. See pi2 --list.`);
  }

  /** Locks the session where it is. If it is open elsewhere, the result is a fork with `busy` set, or an error. */
  async open(path: string, { ifBusy = "fork" }: { ifBusy?: "fork" | "refuse" } = {}): Promise<OpenSession> {
    try {
      return await resume(path, this.#projectOf(path));
    } catch (error) {
      if (!(error instanceof SessionBusy) || ifBusy === "refuse") throw error;
      return { ...(await this.fork(path)), busy: { path, pid: error.pid } };
    }
  }

  /**
   * Like `open`, but the result is always one of this project's sessions. One from elsewhere is forked here; if its
   * project was moved or is gone, it is moved here instead.
   * @internal
   */
  async adopt(path: string): Promise<OpenSession & { adopted?: { from: string; moved: boolean } }> {
    const header = await inspect(path, (_, header) => header);
    if (isIn(this.#folder, path) || this.#projectOf(path) !== this.#project) return this.open(path);
    const from = header?.project ?? dirname(path);
    const gone = !existsSync(from) || (header?.folderId !== undefined && header.folderId === folderIdOf(this.#project));
    if (!gone || !isIn(join(this.#root, folderName(from)), path)) {
      return { ...(await this.fork(path)), adopted: { from, moved: false } };
    }
    const { relocate } = await import("./relocate.ts");
    const moved = await relocate(realpathSync(path), this.#folder, this.#project);
    if (this.#checkpoints) {
      const { moveCheckpoints } = await import("./snapshots/layout.ts");
      await moveCheckpoints(this.#checkpoints, from, this.#project);
    }
    return { ...(await this.open(moved)), adopted: { from, moved: true } };
  }

  /** A new session with all of `source`, or only the first `turns` turns of its current branch. `source` stays open. */
  async fork(source: SessionJournal | string, turns?: number): Promise<OpenSession> {
    const { fork } = await import("./fork.ts");
    const onDisk = typeof source === "string";
    const forkOf = onDisk ? idOf(source) : source.id;
    const project = onDisk ? this.#projectOf(source) : source.project;
    // A fork of such a session is of the same kind, since its log has the same paths.
    const header = { ...newHeader(project, { forkOf }), ...(project !== this.#project && { exactProject: undefined }) };
    const storage = this.#storage(header, !onDisk && !source.path);
    const session = await withTree(source, (tree) => fork(tree, header, storage, turns));
    if (this.#checkpoints) {
      const { shareCheckpoints } = await import("./snapshots/layout.ts");
      shareCheckpoints(this.#checkpoints, project, forkOf, session.journal.id);
    }
    return session;
  }

  /** Newest first. Reads a few kilobytes of each file, however long it is. */
  async list(): Promise<SessionInfo[]> {
    return (await import("./listing.ts")).listSessions(this.#files());
  }

  /** By day and model, oldest first, over all projects. */
  async spend(): Promise<Spend[]> {
    return (await import("./listing.ts")).totalSpend(this.#root);
  }

  /** @internal The projects that this one may have been before a move, the likeliest first. */
  async moved(): Promise<MovedProject[]> {
    return (await import("./listing.ts")).movedProjects(this.#root, this.#project);
  }

  /** Deletes a session with its sub-agents' journals and its checkpoints. Refuses one that is open. */
  async remove(path: string): Promise<void> {
    const project = await inspect(path, (_, header) => header?.project ?? this.#project);
    let unlock: (() => void) | undefined;
    try {
      const file = realpathSync(path);
      unlock = lockSession(file);
      // The log goes last, so that a removal which fails halfway can be repeated.
      if (this.#checkpoints) {
        await (await import("./snapshots/layout.ts")).dropCheckpoints(this.#checkpoints, project, idOf(file));
      }
      rmSync(childrenOf(file), { recursive: true, force: true });
      rmSync(file);
    } catch (error) {
      throw error instanceof SessionError ? error : new SessionError(`Cannot remove ${path}: ${messageOf(error)}.`);
    } finally {
      unlock?.();
    }
  }

  /** Hands the whole log of the current branch to `write`, piece by piece. The session may be open elsewhere. */
  async export(
    source: SessionJournal | string,
    format: ExportFormat,
    write: (text: string) => unknown,
    options: TrajectoryOptions = {},
  ): Promise<void> {
    const { exportPieces } = await import("./export/export.ts");
    const [id, path] = typeof source === "string" ? [idOf(source), source] : [source.id, source.path];
    await withTree(source, async (tree) => {
      for (const text of await exportPieces({ tree, id, path }, format, options)) await write(text);
    });
  }

  #storage(header: Header, inMemory: boolean): Storage {
    if (inMemory) return new MemoryStorage();
    return new FileStorage(join(this.#root, folderName(header.project), `${sessionId(header)}.jsonl`));
  }

  #files(): SessionFile[] {
    return [...sessionFiles(this.#folder), ...this.#formerFiles()].sort(newestFirst);
  }

  #formerFiles(): SessionFile[] {
    const files = this.#former === undefined ? [] : sessionFiles(join(this.#root, folderName(this.#former)));
    return files.filter(({ path }) => {
      const header = headerAt(path);
      return header && !header.exactProject;
    });
  }

  #projectOf(session: string): string {
    const real = (path: string) => orNothing(() => realpathSync(path));
    return (this.#formerFiles().some(({ path }) => real(path) === real(session)) && this.#former) || this.#project;
  }
}

export async function withTree<Result>(source: SessionJournal | string, use: (tree: Tree) => Promise<Result>) {
  if (typeof source !== "string") return use(await source.tree());
  // Not within `inspect`, which would blame the session for what `use` throws.
  await inspect(source, () => {});
  const file = openSource(source);
  try {
    return await use(await Tree.read(file));
  } finally {
    file.close();
  }
}

function isIn(folder: string, path: string): boolean {
  return orNothing(() => realpathSync(folder)) === dirname(realpathSync(path));
}
