import { statSync } from "node:fs";
import { orNothing } from "@pi2/ai/internal";
import { openSource } from "./file-storage.ts";
import { FORMAT_VERSION, type Header, isText, PREFIX, parseChecked, SessionError } from "./format.ts";
import { textAt } from "./lines.ts";
import { randomId } from "./names.ts";
import type { Source } from "./storage.ts";

const HEAD_BYTES = 16 * 1024;

export function newHeader(project: string, kin: Pick<Header, "forkOf" | "childOf"> = {}): Header {
  const created = new Date().toISOString();
  const folderId = folderIdOf(project);
  return {
    type: "session",
    version: FORMAT_VERSION,
    id: randomId(),
    project,
    folderId,
    created,
    exactProject: true,
    ...kin,
  };
}

/** The name of its file, less the extension. */
export function sessionId({ created, id }: Header): string {
  return `${created.slice(0, 19).replaceAll(":", "-")}-${id}`;
}

/** Inode numbers are reused, but not with the same birth time. */
export function folderIdOf(folder: string): string | undefined {
  const stats = orNothing(() => statSync(folder, { bigint: true }));
  return stats && `${stats.ino}-${stats.birthtimeNs}`;
}

/** Throws unless this is a session that we may read. Undefined if it is one, but its header is damaged. */
export function readHeader(source: Source, path: string): Header | undefined {
  const [first = "", ...rest] = textAt(source, 0, HEAD_BYTES).trimStart().split("\n");
  const header = parseChecked<Header>(first, ({ type, version }) => type === "session" && Number.isInteger(version));
  if (header && header.version > FORMAT_VERSION) {
    throw new SessionError(
      `${path} has session format ${header.version}, and this pi2 reads ${FORMAT_VERSION}. Update pi2.`,
    );
  }
  if (header && isText(header.id, header.project)) return header;
  if (rest.some((line) => PREFIX.test(line))) return undefined;
  throw new SessionError(`${path} is not a pi2 session. pi2 --list shows those of this project.`);
}

/** Undefined if the file is missing, or cannot be read as a session. */
export function headerAt(path: string): Header | undefined {
  const source = orNothing(() => openSource(path));
  const header = source && orNothing(() => readHeader(source, path));
  source?.close();
  return header;
}
