import type { Stats } from "node:fs";
import { type CachedStat, foldersAbove } from "./disk.ts";
import { type RootState, table, usualMode } from "./manifest.ts";

export type Modes = Pick<RootState, "umask" | "modes">;

/** The permissions that git does not keep. */
export class ModeTable {
  readonly result: Modes;
  readonly #folders = new Set<string>();

  /** Any umask would be right; the commonest among `paths` leaves the fewest exceptions to list. */
  static suiting(paths: string[], look: CachedStat): ModeTable {
    const step = Math.ceil(paths.length / 50);
    const sample = paths.filter((_, at) => at % step === 0);
    const masks = sample.map((path) => ~(look(path)?.mode ?? 0) & 0o666).sort((a, b) => a - b);
    const median = masks[masks.length >> 1] ?? 0o022;
    return new ModeTable({ umask: median | ((median & 0o444) >> 2), modes: {} });
  }

  constructor({ umask, modes }: Modes) {
    this.result = { umask, modes: table(modes) };
  }

  /** A file, and the folders that lead to it. */
  note(path: string, stats: Stats | undefined, look: CachedStat): void {
    this.#set(path, stats);
    for (const folder of foldersAbove(path)) {
      if (this.#folders.has(folder)) break;
      this.#folders.add(folder);
      this.#set(`${folder}/`, look(folder));
    }
  }

  #set(key: string, stats: Stats | undefined): void {
    const { umask, modes } = this.result;
    const mode = stats && !stats.isSymbolicLink() ? stats.mode & 0o7777 : undefined;
    if (mode === undefined || mode === usualMode(key.endsWith("/") || (mode & 0o100) !== 0, umask)) delete modes[key];
    else modes[key] = mode;
  }
}

/** Brings the permissions up to date for the files that were `examined`, their folders, and those `dropped`. */
export function updatedModes(last: Modes | undefined, dropped: string[], examined: string[], look: CachedStat): Modes {
  const modes = last ? new ModeTable(last) : ModeTable.suiting(examined, look);
  for (const path of dropped) delete modes.result.modes[path];
  for (const path of examined) modes.note(path, look(path), look);
  return modes.result;
}
