// A masked file reads as a comment, so `cp` would put that comment on disk under the file's name.
import { lstatSync, readFileSync, statSync, unlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { walkFolder } from "../folder-walk.ts";

/** It is a comment in most of the formats that keep secrets. */
export const HIDDEN_TEXT = "# Hidden by the pi2 sandbox.";
const TEXT = `${HIDDEN_TEXT}\n`;
const CLOCK_SLACK_MS = 20;

/** The file that is seen in place of each secret file. */
export class MaskFile {
  readonly path: string;
  readonly #made = Date.now() - CLOCK_SLACK_MS;
  readonly #showsReads: boolean;

  constructor(folder: string) {
    this.path = join(folder, "hidden");
    writeFileSync(this.path, TEXT, { mode: 0o444 });
    utimesSync(this.path, 0, new Date());
    readFileSync(this.path);
    this.#showsReads = this.#takeRead();
  }

  /** Deletes the copies under `folders`, and returns their paths. They are only searched if the file has been read. */
  removeCopies(folders: string[]): string[] {
    if (this.#showsReads && !this.#takeRead()) return [];
    const copies: string[] = [];
    const isCopy = (path: string) => {
      const { size, ctimeMs } = lstatSync(path);
      return size === TEXT.length && ctimeMs >= this.#made && readFileSync(path, "utf8") === TEXT;
    };
    for (const folder of folders) {
      walkFolder(folder, (path, entry) => {
        if (entry.isFile() && path !== this.path && orNothing(() => isCopy(path))) copies.push(path);
      });
    }
    for (const path of copies) orNothing(() => unlinkSync(path));
    return copies;
  }

  #takeRead(): boolean {
    const stats = orNothing(() => statSync(this.path));
    if (stats?.atimeMs) utimesSync(this.path, 0, stats.mtime);
    return Boolean(stats?.atimeMs);
  }
}
