import { dirname, resolve } from "node:path";
import { foldersAbove } from "./disk.ts";
import type { Git } from "./git.ts";
import { linkGroups } from "./hard-links.ts";
import { covers, isLink, type Manifest, type RootState, type SavedFile, usualMode } from "./manifest.ts";

/** What a snapshot says about some files, and the folders that lead to them. Its paths are absolute. */
export class View {
  readonly time: number;
  /** Null for a file that is known to have been absent. */
  readonly #files = new Map<string, SavedFile | null>();
  readonly #folders = new Set<string>();
  readonly #roots: [string, RootState][];

  static async open(manifest: Manifest, paths: readonly string[], project: string, git: Git): Promise<View> {
    const view = new View(manifest, project);
    for (const [
      root,
      { tree, modes, umask, unsaved, apart = {}, emptyFolders = {}, repositories = {} },
    ] of view.#roots) {
      const wanted = new Set(paths.flatMap((path) => inside(root, path) || []));
      for (const row of tree ? await git.listAbout(["ls-tree", "-rtz", tree], [...wanted]) : []) {
        const path = row.slice(row.indexOf("\t") + 1);
        if (row.startsWith("04")) view.#folders.add(`${root}/${path}`);
        else if (wanted.has(path)) {
          const kept = Number.parseInt(row.slice(0, 6), 8);
          const mode = isLink(kept) ? kept : (modes[path] ?? usualMode((kept & 0o100) !== 0, umask));
          view.#files.set(`${root}/${path}`, { object: row.slice(12, 52), mode });
        }
      }
      for (const [path, file] of Object.entries(apart)) view.#files.set(`${root}/${path}`, file);
      const inFolders = [...Object.keys(unsaved), ...Object.keys(emptyFolders).map((path) => `${path}/.`)];
      for (const path of Object.keys(repositories)) view.#folders.add(resolve(root, path));
      for (const path of inFolders) for (const folder of foldersAbove(path)) view.#folders.add(`${root}/${folder}`);
    }
    for (const [name, file] of Object.entries(manifest.extras)) {
      if (file !== false) view.#files.set(resolve(project, name), file);
    }
    return view;
  }

  private constructor({ time, roots }: Manifest, project: string) {
    this.time = time;
    this.#roots = Object.entries(roots).map(([root, state]) => [resolve(project, root), state]);
  }

  /** Null if no file was there, and undefined if the snapshot cannot tell. */
  at(path: string): SavedFile | null | undefined {
    const file = this.#files.get(path);
    return file !== undefined ? file : this.#place(path) && null;
  }

  /** Undefined if the snapshot cannot tell. */
  hasFolder(path: string): boolean | undefined {
    if (this.#folders.has(path) || path === dirname(path) || this.#roots.some(([root]) => root === path)) return true;
    return this.#place(path)?.state.emptyFolders && false;
  }

  /** The names of each file that had several. */
  hardLinks(): string[][] {
    return this.#roots.flatMap(([root, { links }]) =>
      linkGroups(links).map((names) => names.map((name) => `${root}/${name}`)),
    );
  }

  folderMode(path: string): number | undefined {
    // A root has one too, and so has a folder that could not be read.
    for (const [root, { modes }] of this.#roots) {
      const listed = `${path}/`.startsWith(`${root}/`) ? modes[`${path.slice(root.length + 1)}/`] : undefined;
      if (listed !== undefined) return listed;
    }
    const { state, inner = "" } = this.#place(path) ?? {};
    return state && (state.emptyFolders?.[inner] ?? usualMode(true, state.umask));
  }

  #place(path: string): { state: RootState; inner: string } | undefined {
    for (const [root, state] of this.#roots) {
      const inner = inside(root, path);
      if (inner && covers(state, inner)) return { state, inner };
    }
  }
}

const inside = (root: string, path: string) => path.startsWith(`${root}/`) && path.slice(root.length + 1);
