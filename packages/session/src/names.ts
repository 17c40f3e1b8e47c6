import { basename } from "node:path";

/** Unique enough within a file or a folder; nothing depends on its being hard to guess. */
export function randomId(): string {
  return Math.random().toString(36).slice(2, 12).padEnd(10, "0");
}

/** A name that a person can read, and a hash that tells two folders of that name apart. */
export function folderName(path: string): string {
  const readable = basename(path).replace(/[^\p{L}\p{N}_-]+/gu, "_");
  return `${readable.slice(0, 40).toWellFormed()}-${shortHash(path)}`;
}

/** FNV-1a, since loading node:crypto would delay the first request. */
export function shortHash(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}
