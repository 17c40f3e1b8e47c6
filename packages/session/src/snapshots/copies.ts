import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { readlinkSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { randomId } from "../names.ts";
import { raw, statOf } from "./disk.ts";
import { LINK, type SavedFile } from "./manifest.ts";

/** From this size on a file is cloned, where the file system can, instead of being compressed into a git object. */
export const LARGE_BYTES = 1024 * 1024;

const blobHash = (size: number) => createHash("sha1").update(`blob ${size}\0`);

/** The name that git would give these bytes. */
export const objectOf = (bytes: Buffer | string) => blobHash(Buffer.byteLength(bytes)).update(bytes).digest("hex");

/** Whole files, each under the name that git would give it, so that a tree can list them. */
export class Copies {
  readonly folder: string;
  /** The bytes that this has stored. */
  added = 0;

  constructor(folder: string) {
    this.folder = folder;
  }

  pathOf(object: string): string {
    return join(this.folder, object);
  }

  has(object: string): boolean {
    return fs.existsSync(this.pathOf(object));
  }

  read(object: string): Buffer {
    return fs.readFileSync(this.pathOf(object));
  }

  saveBytes(bytes: Buffer | string, object = objectOf(bytes)): string {
    if (this.has(object)) return object;
    const draft = this.#draft();
    try {
      fs.writeFileSync(draft, bytes, { mode: 0o600 });
      return this.#keep(draft, object);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  }

  /**
   * Resolves to the copy's name. `known` may give it once the copy is made, which saves reading that; without it the
   * name is right even if the file is being written.
   */
  async save(path: string, size: number, known?: () => string | undefined): Promise<string> {
    if (size < LARGE_BYTES) return this.saveBytes(fs.readFileSync(raw(path)), known?.());
    const draft = this.#draft();
    try {
      await copyFile(raw(path), draft, fs.constants.COPYFILE_FICLONE);
      fs.chmodSync(draft, 0o600);
      return this.#keep(draft, known?.() ?? (await objectOfFile(draft)));
    } finally {
      fs.rmSync(draft, { force: true });
    }
  }

  /** Costs no space, but does not survive a write in place. */
  link(path: string, object: string): string {
    if (!this.has(object)) fs.linkSync(raw(path), this.pathOf(object));
    return object;
  }

  #draft(): string {
    return this.pathOf(`draft-${randomId()}`);
  }

  #keep(draft: string, object: string): string {
    this.added += fs.statSync(draft).size;
    fs.renameSync(draft, this.pathOf(object));
    return object;
  }
}

export async function objectOfFile(path: string): Promise<string> {
  const hash = blobHash(fs.statSync(raw(path)).size);
  for await (const chunk of fs.createReadStream(raw(path), { highWaterMark: LARGE_BYTES })) hash.update(chunk);
  return hash.digest("hex");
}

/** Saves one file or link without git. Null if there is neither. */
export async function saveFile(path: string, copies: Copies): Promise<SavedFile | null> {
  const stats = statOf(path);
  if (stats?.isSymbolicLink()) return { object: copies.saveBytes(readlinkSync(raw(path), "buffer")), mode: LINK };
  return stats?.isFile() ? { object: await copies.save(path, stats.size), mode: stats.mode & 0o7777 } : null;
}
