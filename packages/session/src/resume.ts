import { realpathSync } from "node:fs";
import { basename } from "node:path";
import type { Entry } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { readDigest } from "./digest.ts";
import { FileStorage, openSource } from "./file-storage.ts";
import { type Header, MAX_LINE_BYTES, SessionError } from "./format.ts";
import { readHeader } from "./header.ts";
import { SessionJournal } from "./journal.ts";
import { findLast, textAt } from "./lines.ts";
import { MemoryStorage, type Source } from "./storage.ts";
import { Tree } from "./tree.ts";

export interface OpenSession {
  journal: SessionJournal;
  history: Entry[];
  /** The numbers of the lines that were passed over. */
  damaged: number[];
  /** Set if this is a fork, made because the process `pid` has the session at `path` open. */
  busy?: { path: string; pid: number };
}

export const idOf = (path: string) => basename(path, ".jsonl");

/** Reads a session without locking or changing it. */
export async function inspect<Result>(
  path: string,
  read: (source: Source, header: Header | undefined) => Result | Promise<Result>,
): Promise<Result> {
  let source: ReturnType<typeof openSource> | undefined;
  try {
    source = openSource(path);
    return await read(source, readHeader(source, path));
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    source?.close();
  }
}

export async function resume(path: string, project: string): Promise<OpenSession> {
  // Before the lock, so that nothing is left beside a file that is refused.
  await inspect(path, () => {});
  // Resolves links, so that two names for one file take the same lock.
  const storage = new FileStorage(realpathSync(path));
  try {
    storage.resume();
    // A newer pi2 may have raised the version before it let go of the lock.
    readHeader(storage, path);
    const torn = repairTail(storage);
    const tree = await Tree.read(storage);
    const history = tree.history(tree.tip);
    const state = { id: idOf(storage.path), project, tip: tree.tip?.id ?? null, digester: await readDigest(storage) };
    const damaged = torn ? [...tree.damaged, tree.lineCount + 1] : tree.damaged;
    return { journal: new SessionJournal(storage, state), history, damaged };
  } catch (error) {
    storage.close();
    throw unreadable(path, error);
  }
}

/** The whole log, and not only its messages, so that the copy also has the transcript. */
export async function resumeInMemory(path: string, id: string, project: string): Promise<OpenSession> {
  const storage = new MemoryStorage(await inspect(path, (file) => file.read(Buffer.alloc(file.size), 0)));
  // Its process may be in the middle of a line.
  if (findLast(storage, "\n") + 1 < storage.size) storage.append("\n");
  const tree = await Tree.read(storage);
  const state = { id, project, tip: tree.tip?.id ?? null, digester: await readDigest(storage) };
  return { journal: new SessionJournal(storage, state), history: tree.history(tree.tip), damaged: [] };
}

/** Drops the half line of a process that died in mid-write, and says whether there was one. */
function repairTail(storage: FileStorage): boolean {
  const start = findLast(storage, "\n") + 1;
  if (start === storage.size) return false;
  // One that is too long to read was not written by us, and stays, as a damaged line.
  const tail = storage.size - start < MAX_LINE_BYTES ? textAt(storage, start, storage.size - start) : "";
  const torn = tail.trim() !== "" && !isJson(tail);
  if (torn) storage.truncate(start);
  else storage.append("\n");
  return torn;
}

const isJson = (text: string) => orNothing(() => JSON.parse(text.trim())) !== undefined;

function unreadable(path: string, error: unknown): SessionError {
  if (error instanceof SessionError) return error;
  const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
  return new SessionError(
    missing
      ? `There is no session at ${path}. pi2 --list shows those of this project.`
      : `Cannot open the session ${path}: ${messageOf(error)}.`,
  );
}
