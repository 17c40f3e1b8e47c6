import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { attempt } from "../attempt.ts";

/** A file's content, as a git object, and its whole mode, of which git keeps only the type and one bit. */
export interface SavedFile {
  object: string;
  mode: number;
}

/** One workspace root. Paths are relative to it. */
export interface RootState {
  /** Missing if nothing of it was saved. */
  tree?: string;
  /** The permission bits that the umask takes away here. */
  umask: number;
  /** The permissions that differ from what the umask gives. Folders end in a slash. */
  modes: Record<string, number>;
  /** What is there but was not saved, each with a stamp that changes when it does. */
  unsaved: Record<string, string>;
}

/** A snapshot. Paths in the project are relative, so that it can be moved; all others are absolute. */
export interface Manifest {
  time: number;
  roots: Record<string, RootState>;
  /** Files that a tool wrote, for where the roots say nothing: null if absent, and false if not saved. */
  extras: Record<string, SavedFile | null | false>;
}

const LINK = 0o120000;
export const isLink = (mode: number) => (mode & 0o170000) === LINK;

/** The permissions that a file or folder is taken to have, unless `modes` says otherwise. */
export const usualMode = (executable: boolean, umask: number) => (executable ? 0o777 : 0o666) & ~umask;

/** `path` as seen from `folder`: empty for the folder itself, and undefined if it is outside. */
export function within(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  return inner === ".." || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? undefined : inner;
}

/** Whether the root tells what was at `path`, even if only that nothing was. */
export function covers({ unsaved }: RootState, path: string): boolean {
  const parts = path.split("/");
  return (
    !parts.includes(".git") && !("" in unsaved) && !parts.some((_, at) => parts.slice(0, at + 1).join("/") in unsaved)
  );
}

/** A record that any file name can be a key of, `constructor` and `__proto__` too. */
export const table = <Value>(from?: Record<string, Value>): Record<string, Value> =>
  Object.assign(Object.create(null), from);

const withTables = (root: RootState): RootState => ({
  ...root,
  modes: table(root.modes),
  unsaved: table(root.unsaved),
});

export function readManifest(path: string): Manifest | undefined {
  return attempt(() => {
    const { time, roots, extras }: Manifest = JSON.parse(readFileSync(path, "utf8"));
    const states = Object.entries(roots).map(([root, state]) => [root, withTables(state)]);
    return { time, roots: Object.fromEntries(states), extras: table(extras) };
  });
}

/** All or nothing. */
export function writeJson(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.part`, JSON.stringify(value), { mode: 0o600 });
  renameSync(`${path}.part`, path);
}
