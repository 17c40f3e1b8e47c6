import { basename } from "node:path";
import { SessionError } from "./format.ts";

/** Percent-encoded, as it is for its checkpoints, a longer id would not fit in a file's name. */
const ID_BYTES = 80;

/** A session's id is the name of its file, so one that somebody chose must be nothing more than a name. */
export function checkedId(id: string): string {
  if (/^[^./\\\p{Cc}\p{Cs}][^/\\\p{Cc}\p{Cs}]*$/u.test(id) && Buffer.byteLength(id) <= ID_BYTES) return id;
  throw new SessionError(
    `A session's id is a name of 1 to ${ID_BYTES} bytes, with no slash, no control character and no dot at its start.`,
  );
}

/** Unique enough within a file or a folder; nothing depends on its being hard to guess. */
export function randomId(): string {
  return Math.random().toString(36).slice(2, 12).padEnd(10, "0");
}

/** A name that a person can read, and a hash that tells two folders of that name apart. */
export function folderName(path: string): string {
  const name = basename(path);
  // The Unicode classes take long to compile, at every start.
  const readable = /^[\w-]*$/.test(name) ? name : name.replace(/[^\p{L}\p{N}_-]+/gu, "_");
  return `${readable.slice(0, 40).toWellFormed()}-${shortHash(path)}`;
}

/** FNV-1a, since loading node:crypto would delay the first request. */
export function shortHash(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}
