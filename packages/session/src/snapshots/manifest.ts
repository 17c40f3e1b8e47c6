import { mkdirSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { orNothing, writeAtomically } from "@pi2/ai/internal";
import { foldersAbove } from "./disk.ts";

/** A file's content, as a git object, and its whole mode, of which git keeps only the type and one bit. */
export interface SavedFile {
  object: string;
  mode: number;
}

export interface InterimVersion extends SavedFile {
  /** Nothing of the turn's was running when it was written. */
  byUser?: boolean;
  /** It was saved, nearly alone, while a long command went on, so it may well be the user's. */
  midCall?: boolean;
}

/** One workspace root. Paths are relative to it. */
export interface RootState {
  /** Missing if nothing of it was saved. */
  tree?: string;
  /** The permission bits that the umask takes away here. */
  umask: number;
  /** The permissions that differ from what the umask gives. Folders end in a slash. */
  modes: Record<string, number>;
  /** The inode of each file that has another name in the root. */
  links?: Record<string, number>;
  /** What is there but was not saved, each with a stamp that changes when it does. A cache's stamp is empty. */
  unsaved: Record<string, string>;
  /** The caches, each with its `inodeOf`, so that one that has moved can be found. */
  caches?: Record<string, string>;
  /** The files whose names git refuses in a tree, such as a submodule's `.git`. */
  apart?: Record<string, SavedFile>;
  /** With their permissions. Version 1 has no record of them. */
  emptyFolders?: Record<string, number>;
  /** For each git folder, the copy that lists its files. That of a linked worktree has an absolute path. */
  repositories?: Record<string, string>;
}

/** A snapshot. Paths in the project are relative, so that it can be moved; all others are absolute. */
export interface Manifest {
  time: number;
  roots: Record<string, RootState>;
  /** Single files, which count before the roots: null if absent, and false to leave the answer to the roots. */
  extras: Record<string, SavedFile | null | false>;
  /** When the session's file tools wrote each file, for the sake of other sessions. */
  writes?: Record<string, number>;
  /** What files held later in the turn that began with this snapshot, oldest first. */
  interim?: Record<string, InterimVersion[]>;
  /** Set if this holds only `extras`, which an undo has kept. `left` is the content that it put in their place. */
  recovery?: { label: string; left: Record<string, string> };
}

export const LINK = 0o120000;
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
  return !/(^|\/)\.git\//.test(path) && !["", path, ...foldersAbove(path)].some((place) => place in unsaved);
}

/** A record that any file name can be a key of, `constructor` and `__proto__` too. */
export const table = <Value>(from?: Record<string, Value>): Record<string, Value> =>
  Object.assign(Object.create(null), from);

const withTables = (root: RootState): RootState => ({
  ...root,
  modes: table(root.modes),
  unsaved: table(root.unsaved),
  apart: table(root.apart),
  emptyFolders: root.emptyFolders && table(root.emptyFolders),
});

export function readManifest(path: string): Manifest | undefined {
  return orNothing(() => {
    const { roots, extras, writes, interim, ...rest }: Manifest = JSON.parse(readFileSync(path, "utf8"));
    const states = Object.entries(roots).map(([root, state]) => [root, withTables(state)]);
    const tables = { extras: table(extras), writes: table(writes), interim: table(interim) };
    return { ...rest, roots: Object.fromEntries(states), ...tables };
  });
}

/** Atomic. */
export function writeJson(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, JSON.stringify(value));
}
