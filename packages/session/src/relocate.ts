import { existsSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { childrenOf, FileStorage, lockSession } from "./file-storage.ts";
import { SessionError } from "./format.ts";
import { folderIdOf } from "./header.ts";
import { inspect } from "./resume.ts";
import type { Source } from "./storage.ts";

/** Moves a session into `folder`, under a header that names its new project. Returns its new path. */
export async function relocate(path: string, folder: string, project: string): Promise<string> {
  const target = new FileStorage(join(folder, basename(path)));
  if (existsSync(target.path)) throw new SessionError(`This project has that session already: ${target.path}.`);
  const unlock = lockSession(path);
  try {
    await inspect(path, (source, header) => {
      target.begin(withHeader(source, JSON.stringify({ ...header, project, folderId: folderIdOf(project) })));
    });
    target.sync();
    orNothing(() => renameSync(childrenOf(path), childrenOf(target.path)));
    rmSync(path);
  } finally {
    target.close();
    unlock();
  }
  orNothing(() => rmdirSync(dirname(path)));
  return target.path;
}

function* withHeader(source: Source, header: string): Generator<string | Buffer> {
  const buffer = Buffer.allocUnsafe(1024 * 1024);
  const head = source.read(buffer, 0);
  const headerEnd = head.indexOf("\n", head.indexOf("{"));
  yield header;
  for (let at = headerEnd < 0 ? source.size : headerEnd; at < source.size; at += buffer.length) {
    yield source.read(buffer, at);
  }
}
