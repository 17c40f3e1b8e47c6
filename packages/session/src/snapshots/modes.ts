import type { Stats } from "node:fs";
import { resolve } from "node:path";
import { type CachedStat, type FolderMode, foldersAbove } from "./disk.ts";
import { linkGroups } from "./hard-links.ts";
import { type Manifest, type RootState, table, usualMode } from "./manifest.ts";

export type Modes = Pick<RootState, "umask" | "modes" | "links">;

/** Always listed, which tells that all folders were looked at. Older snapshots saw only those of changed files. */
const ROOT = "/";

/** The permissions and hard links that git does not keep. */
export class ModeTable {
  readonly result: Required<Modes>;

  /** Any umask would be right; the commonest among `paths` leaves the fewest exceptions to list. */
  static suiting(paths: string[], look: CachedStat): ModeTable {
    const step = Math.ceil(paths.length / 50);
    const sample = paths.filter((_, at) => at % step === 0);
    const masks = sample.map((path) => ~(look(path)?.mode ?? 0) & 0o666).sort((a, b) => a - b);
    const median = masks[masks.length >> 1] ?? 0o022;
    return new ModeTable({ umask: median | ((median & 0o444) >> 2), modes: {} });
  }

  constructor({ umask, modes, links }: Modes) {
    this.result = { umask, modes: table(modes), links: table(links) };
  }

  note(key: string, stats: Stats | undefined): void {
    const { links } = this.result;
    if (stats?.isFile() && stats.nlink > 1) links[key] = stats.ino;
    else delete links[key];
    this.noteMode(key, stats && !stats.isSymbolicLink() && stats.mode & 0o7777);
  }

  /** A folder's key ends in a slash. */
  noteMode(key: string, mode: ReturnType<FolderMode>): void {
    const { umask, modes } = this.result;
    const isUsual = key !== ROOT && mode === usualMode(key.endsWith("/") || ((mode || 0) & 0o100) !== 0, umask);
    if (typeof mode !== "number" || isUsual) delete modes[key];
    else modes[key] = mode;
  }
}

interface Changes {
  dropped: string[];
  examined: string[];
  /** All that there are or were, since git does not tell of a change to one. */
  folders: Iterable<string>;
  folderMode: FolderMode;
}

export function updatedModes(last: Modes | undefined, changes: Changes, look: CachedStat): Modes {
  const { dropped, examined, folders, folderMode } = changes;
  const modes = last ? new ModeTable(last) : ModeTable.suiting(examined, look);
  for (const path of dropped) modes.note(path, undefined);
  for (const path of examined) modes.note(path, look(path));
  for (const path of ["", ...folders]) modes.noteMode(`${path}/`, folderMode(path));
  // A new name changes the file's times, so that all its names are examined again.
  const { links } = modes.result;
  const shared = linkGroups(links).flatMap((names) => names.map((name) => [name, links[name]]));
  return { ...modes.result, links: shared.length > 0 ? Object.fromEntries(shared) : undefined };
}

/** The folders that lead to any of `files`. */
export function foldersOf(files: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of files) {
    for (const folder of foldersAbove(path)) {
      if (folders.has(folder)) break;
      folders.add(folder);
    }
  }
  return folders;
}

/** The folders whose permissions differ, by absolute path. One that only one of the snapshots has may be among them. */
export function foldersWithOtherModes(from: Manifest, to: Manifest, project: string): string[] {
  return Object.entries(from.roots).flatMap(([root, old]) => {
    const now = to.roots[root];
    if (!now || !(ROOT in old.modes && ROOT in now.modes)) return [];
    const modeIn = ({ modes, umask }: Modes, key: string) => modes[key] ?? usualMode(true, umask);
    return Object.keys({ ...old.modes, ...now.modes })
      .filter((key) => key.endsWith("/") && modeIn(old, key) !== modeIn(now, key))
      .map((key) => resolve(project, root, `./${key}`));
  });
}
