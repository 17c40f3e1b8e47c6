import { dirname, join, resolve } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import type { Git } from "./git.ts";
import { covers, isLink, type Manifest, type RootState, type SavedFile, usualMode, within } from "./manifest.ts";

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

  changesTo(later: View, paths?: readonly string[]): FileChange[] {
    const changes = paths ? this.#compare(later, paths) : this.#allChanges(later);
    return changes.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  #compare(later: View, paths: Iterable<string>): FileChange[] {
    return [...new Set(paths)].flatMap((path): FileChange | [] => {
      const [old, now] = [this.at(path), later.at(path)];
      if (old === undefined || now === undefined) return { path, change: "unsaved" };
      if (old?.object === now?.object && old?.mode === now?.mode) return [];
      return { path, change: old && now ? "changed" : now ? "added" : "deleted" };
    });
  }

  #allChanges(later: View): FileChange[] {
    const files = this.#compare(later, [...this.files.keys(), ...later.files.keys()]);
    // A new stamp is no news where it is explained by a file that we know more about.
    const explained = new Set<string>();
    for (const { path } of files)
      for (let above = path; !explained.has(above); above = dirname(above)) explained.add(above);
    const stamped = [...new Set([...this.unsaved.keys(), ...later.unsaved.keys()])].filter((path) => {
      const known = explained.has(path) || (this.files.has(path) && later.files.has(path));
      return !known && (this.unsaved.get(path) ?? "") !== (later.unsaved.get(path) ?? "");
    });
    return [
      // A file that only came into view, as when it is no longer ignored, has not changed.
      ...files.filter(({ path }) => this.at(path) !== undefined),
      ...stamped.map((path) => ({ path, change: "unsaved" as const })),
    ];
  }

  #place(path: string): { state: RootState; inner: string } | undefined {
    for (const [root, state] of this.#roots) {
      const inner = within(root, path);
      if (inner !== undefined && covers(state, inner)) return { state, inner };
    }
  }
}
