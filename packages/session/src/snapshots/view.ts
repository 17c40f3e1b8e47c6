import { dirname, join, resolve } from "node:path";
import type { Git } from "./git.ts";
import { covers, isLink, type Manifest, type RootState, type SavedFile, usualMode, within } from "./manifest.ts";
import type { FileChange } from "./port.ts";

/** A snapshot, opened to be compared or restored. Its paths are absolute. */
export class View {
  readonly time: number;
  /** Null for a file that is known to have been absent. */
  readonly files = new Map<string, SavedFile | null>();
  readonly unsaved = new Map<string, string>();
  readonly #roots: [string, RootState][];

  static async open(manifest: Manifest, project: string, git: Git): Promise<View> {
    const view = new View(manifest, project);
    for (const [root, { tree, modes, umask, unsaved }] of view.#roots) {
      for (const [path, stamp] of Object.entries(unsaved)) view.unsaved.set(join(root, path), stamp);
      for (const row of tree ? await git.list(["ls-tree", "-rz", tree]) : []) {
        const path = row.slice(row.indexOf("\t") + 1);
        const kept = Number.parseInt(row.slice(0, 6), 8);
        const mode = isLink(kept) ? kept : (modes[path] ?? usualMode((kept & 0o100) !== 0, umask));
        view.files.set(`${root}/${path}`, { object: row.slice(12, 52), mode });
      }
    }
    for (const [name, file] of Object.entries(manifest.extras)) {
      const path = resolve(project, name);
      if (file !== false && view.at(path) === undefined) view.files.set(path, file);
    }
    return view;
  }

  private constructor({ time, roots }: Manifest, project: string) {
    this.time = time;
    this.#roots = Object.entries(roots).map(([root, state]) => [resolve(project, root), state]);
  }

  /** Null if no file was there, and undefined if the snapshot cannot tell. */
  at(path: string): SavedFile | null | undefined {
    const file = this.files.get(path);
    return file !== undefined ? file : this.#place(path) && null;
  }

  isRoot(path: string): boolean {
    return this.#roots.some(([root]) => root === path);
  }

  folderMode(path: string): number | undefined {
    const { state, inner } = this.#place(path) ?? {};
    return state && (state.modes[`${inner}/`] ?? usualMode(true, state.umask));
  }

  changesTo(later: View): FileChange[] {
    const changes = new Map<string, FileChange["change"]>();
    const holdsFiles = new Set<string>();
    for (const path of new Set([...this.files.keys(), ...later.files.keys()])) {
      const [old, now] = [this.at(path), later.at(path)];
      if (old === undefined ? now : old?.object !== now?.object || old?.mode !== now?.mode) {
        for (let above = path; !holdsFiles.has(above); above = dirname(above)) holdsFiles.add(above);
        // A file that only came into view, as when it is no longer ignored, has not been added.
        if (old === undefined) continue;
        changes.set(path, now === undefined ? "unsaved" : old && now ? "changed" : now ? "added" : "deleted");
      }
    }
    for (const path of new Set([...this.unsaved.keys(), ...later.unsaved.keys()])) {
      const known = this.files.has(path) && later.files.has(path);
      const differs = (this.unsaved.get(path) ?? "") !== (later.unsaved.get(path) ?? "");
      if (differs && !known && !holdsFiles.has(path)) changes.set(path, "unsaved");
    }
    return [...changes].map(([path, change]) => ({ path, change })).sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  #place(path: string): { state: RootState; inner: string } | undefined {
    for (const [root, state] of this.#roots) {
      const inner = within(root, path);
      if (inner !== undefined && covers(state, inner)) return { state, inner };
    }
  }
}
