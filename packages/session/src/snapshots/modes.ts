import { foldersAbove, type Look } from "./disk.ts";
import { type RootState, table, usualMode } from "./manifest.ts";

type Modes = Pick<RootState, "umask" | "modes">;

/** Brings the permissions up to date for the files that were `examined`, their folders, and those `dropped`. */
export function updatedModes(last: Modes | undefined, dropped: string[], examined: string[], look: Look): Modes {
  const umask = last?.umask ?? commonestUmask(examined, look);
  const modes = table(last?.modes);
  const folders = new Set<string>();
  const note = (key: string, path: string) => {
    const stats = look(path);
    const mode = stats && !stats.isSymbolicLink() ? stats.mode & 0o7777 : undefined;
    if (mode === undefined || mode === usualMode(key !== path || (mode & 0o100) !== 0, umask)) delete modes[key];
    else modes[key] = mode;
  };

  for (const path of dropped) delete modes[path];
  for (const path of examined) {
    note(path, path);
    for (const folder of foldersAbove(path)) {
      if (folders.has(folder)) break;
      folders.add(folder);
      note(`${folder}/`, folder);
    }
  }
  return { umask, modes };
}

/** Any would be right; the commonest leaves the fewest exceptions to list. */
function commonestUmask(paths: string[], look: Look): number {
  const sample = paths.filter((_, at) => at % Math.ceil(paths.length / 50) === 0);
  const masks = sample.map((path) => ~(look(path)?.mode ?? 0) & 0o666).sort((a, b) => a - b);
  const median = masks[masks.length >> 1] ?? 0o022;
  return median | ((median & 0o444) >> 2);
}
