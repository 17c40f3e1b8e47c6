// Saves the workspace's roots, and single files in or beyond them.
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Gap } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { folderName } from "../names.ts";
import { REASONS, usableSpace } from "./allowance.ts";
import { saveFile } from "./copies.ts";
import { placesTest, stampOf, statOf, writeTarget } from "./disk.ts";
import { GitTimeout } from "./git.ts";
import type { SnapshotLimits, SnapshotOptions } from "./git-snapshots.ts";
import { historySaver } from "./history/save.ts";
import type { Layout } from "./layout.ts";
import { covers, type Manifest, type RootState, table, within } from "./manifest.ts";
import { type Root, type Scanned, type Stores, scanRoot } from "./scan.ts";
import { lastScan } from "./scan-state.ts";
import { Watcher } from "./watcher.ts";

const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

const stateOf = (tree: string | undefined, unsaved = {}): RootState => ({
  tree,
  umask: 0o022,
  modes: table(),
  unsaved: table(unsaved),
});

const leftOut = (reason: string): Scanned => ({
  state: stateOf(undefined, { "": "" }),
  gaps: [["", reason]],
  bytes: 0,
});

/** Call its methods under the store's lock. */
export class Workspace {
  /** What the names in manifests are relative to. */
  readonly project: string;
  readonly #options: SnapshotOptions;
  readonly #limits: SnapshotLimits;
  readonly #layout: Layout;
  readonly #stores: Stores;
  readonly #excluded: string[];
  readonly #roots = new Map<string, Root>();

  constructor(options: SnapshotOptions, limits: SnapshotLimits, layout: Layout, stores: Stores) {
    this.project = writeTarget(options.project ?? options.roots[0]);
    this.#options = options;
    this.#limits = limits;
    this.#layout = layout;
    this.#stores = stores;
    this.#excluded = [options.folder, ...(options.exclude ?? [])].map((path) => writeTarget(path));
  }

  nameOf(path: string): string {
    return within(this.project, path) ?? path;
  }

  /** Also saves what the snapshots `like` cover, and throws where it cannot. */
  async save(like: readonly Manifest[]): Promise<{ manifest: Manifest; gaps: Gap[]; bytes: number }> {
    const manifest: Manifest = { time: Date.now(), roots: table(), extras: table() };
    const own = this.#options.roots.map((root) => this.nameOf(writeTarget(root)));
    const needed = like.flatMap(({ roots }) => Object.keys(roots).filter((name) => roots[name]?.tree));
    const gaps: Gap[] = [];
    let bytes = 0;
    for (const name of new Set([...own, ...needed])) {
      const root = this.#root(resolve(this.project, name));
      const scanned = await this.#scan(root).catch((error: unknown) => {
        orNothing(() => writeFileSync(this.#layout.garbageMark, ""));
        if (needed.includes(name)) throw error;
        return leftOut(`the checkpoint failed: ${messageOf(error)}`);
      });
      manifest.roots[name] = scanned.state;
      gaps.push(...scanned.gaps.map(([path, reason]) => ({ path: resolve(root.path, path), reason })));
      bytes += scanned.bytes;
    }
    const singles = new Set(like.flatMap(({ extras, interim }) => Object.keys({ ...extras, ...interim })));
    // One that cannot be saved is then known to have no copy.
    for (const name of singles) await this.add(manifest, name).catch(() => {});
    return { manifest, gaps, bytes };
  }

  /** Saves again the repositories that `like` has, and no other files. */
  async saveHistory(like: Manifest): Promise<Manifest> {
    const manifest: Manifest = { time: Date.now(), roots: table(), extras: table() };
    for (const [name, { repositories }] of Object.entries(like.roots)) {
      if (!repositories) continue;
      const root = this.#root(resolve(this.project, name));
      const history = historySaver(root, this.#stores.copies, repositories);
      await history.saveOwn();
      await history.saveNested(Object.keys(repositories).filter((folder) => statOf(resolve(root.path, folder))));
      manifest.roots[name] = { ...stateOf(undefined, { "": "" }), repositories: history.saved };
    }
    return manifest;
  }

  /** One for each root that is not known to be left out. */
  watchers(): Watcher[] {
    const roots = this.#options.roots.map((path) => this.#root(writeTarget(path)));
    return roots
      .filter((root) => !this.#holdsHome(root) && !root.tooLarge.has(""))
      .map(({ path, excluded, tooLarge }) => {
        const skips = placesTest([...excluded, ...tooLarge.keys()]);
        return new Watcher({ root: path, skips, maxFiles: this.#limits.newFiles, maxWatches: this.#limits.watches });
      });
  }

  /** Whether every file that the last scan saved is in a folder that has a watch. A tracked one in a cache is not. */
  isAllWatched({ root, unwatched = [] }: Watcher): boolean {
    if (unwatched.length === 0) return true;
    return lastScan(this.#root(root).folder)?.allFolders?.some(placesTest(unwatched)) === false;
  }

  isExcluded(path: string): boolean {
    return this.#excluded.some((excluded) => within(excluded, path) !== undefined);
  }

  isInRoots({ roots }: Manifest, path: string): boolean {
    return Object.entries(roots).some(([root, state]) => {
      const inner = within(resolve(this.project, root), path);
      return inner !== undefined && covers(state, inner);
    });
  }

  /** Saves a file that the manifest's roots do not cover. Resolves to whether it did. */
  async add(manifest: Manifest, name: string): Promise<boolean> {
    const { extras } = manifest;
    const path = resolve(this.project, name);
    if (extras[name] !== undefined && extras[name] !== false) return false;
    if (this.isInRoots(manifest, path) || this.isExcluded(path)) {
      extras[name] = false;
      return false;
    }
    const size = statOf(path)?.size ?? 0;
    if (size > Math.min(this.#limits.fileBytes, this.#limits.storeBytes / 4)) throw new Error(REASONS.size);
    if (size > usableSpace(this.#layout.copies)) throw new Error(REASONS.space);
    extras[name] = await saveFile(path, this.#stores.copies);
    return true;
  }

  #root(path: string): Root {
    const root = this.#roots.get(path) ?? {
      path,
      folder: join(this.#layout.scans, folderName(path)),
      limits: this.#limits,
      excluded: this.#excluded.flatMap((excluded) => within(path, excluded) || []),
      tooLarge: new Map(),
    };
    this.#roots.set(path, root);
    return root;
  }

  #holdsHome({ path }: Root): boolean {
    const { HOME } = this.#options.env;
    return Boolean(HOME && within(path, writeTarget(HOME)) !== undefined);
  }

  async #scan(root: Root): Promise<Scanned> {
    if (this.#holdsHome(root)) return leftOut(REASONS.home);
    if (!statOf(root.path)?.isDirectory()) return { state: stateOf(EMPTY_TREE), gaps: [], bytes: 0 };
    if (root.tooLarge.get("") === stampOf(root.path)) return leftOut(REASONS.size);
    // A second try gets past a file that went while git read it, and starting over gets past a damaged index.
    const last = lastScan(root.folder);
    const again = (from: typeof last) => (error: unknown) => {
      if (error instanceof GitTimeout) throw error;
      return scanRoot(root, this.#stores, from);
    };
    const scanned = await scanRoot(root, this.#stores, last).catch(again(last)).catch(again(undefined));
    const whole = scanned.gaps.find(([path]) => path === "");
    return whole ? leftOut(whole[1]) : scanned;
  }
}
