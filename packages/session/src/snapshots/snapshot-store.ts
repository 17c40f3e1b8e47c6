import { mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { FileChange, Snapshots } from "@pi2/agent-core";
import { aFew } from "../a-few.ts";
import { folderName, randomId } from "../names.ts";
import { canSave, landing, statOf } from "./disk.ts";
import { Git, GitTimeout } from "./git.ts";
import type { SnapshotLimits, SnapshotOptions } from "./git-snapshots.ts";
import { dropCheckpoints, Layout } from "./layout.ts";
import { covers, type Manifest, type RootState, readManifest, table, within, writeJson } from "./manifest.ts";
import { patchOf } from "./patch.ts";
import { pruneIfDue } from "./prune.ts";
import { extractFiles, restoreFiles } from "./restore.ts";
import { lastScan, type Root, scanRoot } from "./scan.ts";
import { View } from "./view.ts";

const MB = 1024 * 1024;
const LIMITS: SnapshotLimits = { fileBytes: 20 * MB, newFiles: 50_000, newBytes: 500 * MB, keepDays: 30 };

/** A snapshot is a small manifest that names git trees and adds what git does not keep. */
export class SnapshotStore implements Snapshots {
  readonly #options: SnapshotOptions;
  readonly #limits: SnapshotLimits;
  readonly #project: string;
  readonly #excluded: string[];
  readonly #layout: Layout;
  readonly #git: Git;
  readonly #roots = new Map<string, Root>();

  constructor(options: SnapshotOptions) {
    const folder = resolve(options.folder);
    this.#options = { ...options, folder };
    this.#limits = { ...LIMITS, ...options.limits };
    this.#project = landing(options.roots[0]);
    this.#excluded = [folder, ...(options.exclude ?? [])].map((path) => landing(path));
    this.#layout = Layout.of(folder, options.roots[0]);
    this.#git = new Git(this.#layout.git, options.env.PATH);
  }

  async take(like: readonly string[] = []): Promise<{ id: string; notices: string[] }> {
    const id = randomId();
    const notices: string[] = [];
    await this.#layout.locked(async () => {
      const models = like.flatMap((other) => readManifest(this.#pathOf(other)) ?? []);
      const namesIn = (part: "roots" | "extras") => models.flatMap((model) => Object.keys(model[part]));
      const manifest: Manifest = { time: Date.now(), roots: table(), extras: table() };
      this.#layout.initialise();
      this.#git.initialise();
      for (const name of new Set([
        ...this.#options.roots.map((root) => this.#nameOf(landing(root))),
        ...namesIn("roots"),
      ])) {
        manifest.roots[name] = await this.#scan(this.#root(resolve(this.#project, name)), notices);
      }
      await this.#addExtras(manifest, [...new Set(namesIn("extras"))], notices);
      writeJson(this.#pathOf(id), manifest);
    });
    // Not before a turn's first write, when the model is waiting. Failing to tidy up is no reason to lose a snapshot.
    const { folder, env } = this.#options;
    if (like.length > 0) await pruneIfDue(folder, this.#limits.keepDays, env.PATH).catch(() => {});
    return { id, notices };
  }

  include(id: string, given: string): Promise<{ path: string; added: boolean; notices: string[] }> {
    return this.#layout.locked(async () => {
      const path = landing(given);
      const manifest = this.#read(id);
      const name = this.#nameOf(path);
      const notices: string[] = [];
      if (name in manifest.extras) return { path, added: false, notices };
      const added = (await this.#addExtras(manifest, [name], notices)) > 0;
      writeJson(this.#pathOf(id), manifest);
      return { path, added, notices };
    });
  }

  changes(from: string, to: string, paths?: readonly string[]): Promise<FileChange[]> {
    return this.#layout.locked(async () => {
      const [old, now] = await Promise.all([this.#view(from), this.#view(to)]);
      return old.changesTo(now, paths);
    });
  }

  patch(from: string, to: string, paths?: readonly string[]): Promise<string> {
    return this.#withScratch(async (scratch) => {
      const views = await Promise.all([this.#view(from), this.#view(to)]);
      const changes = views[0].changesTo(views[1], paths);
      const shown = changes.filter(({ change }) => change !== "unsaved").map(({ path }) => path);
      return patchOf(views, shown, this.#project, this.#git, scratch);
    });
  }

  restore(id: string, paths: readonly string[]): Promise<{ path: string; reason: string }[]> {
    return this.#withScratch(async (scratch) => restoreFiles(await this.#view(id), paths, this.#git, scratch));
  }

  extract(id: string, paths: readonly string[], folder: string): Promise<void> {
    const placeOf = (path: string) => join(folder, this.#nameOf(path));
    return this.#withScratch(async (scratch) => extractFiles(await this.#view(id), paths, placeOf, this.#git, scratch));
  }

  discard(): Promise<void> {
    const { folder, roots, owner } = this.#options;
    return dropCheckpoints(folder, roots[0], owner);
  }

  #root(path: string): Root {
    const { HOME } = this.#options.env;
    const root = this.#roots.get(path) ?? {
      path,
      folder: join(this.#layout.scans, folderName(path)),
      limits: this.#limits,
      excluded: this.#excluded.flatMap((excluded) => within(path, excluded) || []),
      bulk: HOME && within(path, landing(HOME)) !== undefined ? [""] : [],
    };
    this.#roots.set(path, root);
    return root;
  }

  async #scan(root: Root, notices: string[]): Promise<RootState> {
    const scanning = async () => {
      if (root.bulk.includes("") || !statOf(root.path)?.isDirectory()) return undefined;
      return scanRoot(root, this.#git, lastScan(root.folder)).catch((error: unknown) => {
        // Starting over gets past a damaged index, and past a file that changed while git read it.
        if (!(error instanceof GitTimeout)) return scanRoot(root, this.#git, undefined);
        root.bulk.push("");
      });
    };
    const { state, refused = [] } = (await scanning()) ?? {};
    if (refused.length > 0) notices.push(this.#tooLarge(refused));
    if (root.bulk.length > 0) {
      const places = aFew(root.bulk.map((path) => join(root.path, path)));
      notices.push(`Too large for checkpoints: ${places}. Undo takes back only what file tools write there.`);
    }
    return state ?? { umask: 0, modes: table(), unsaved: table({ "": "" }) };
  }

  /** Saves those of the files that the manifest's roots do not cover, and returns how many they are. */
  async #addExtras({ roots, extras }: Manifest, names: string[], notices: string[]): Promise<number> {
    let added = 0;
    for (const name of names) {
      const path = resolve(this.#project, name);
      const covered = Object.entries(roots).some(([root, state]) => {
        const inner = within(resolve(this.#project, root), path);
        return inner !== undefined && covers(state, inner);
      });
      extras[name] = false;
      if (covered || this.#excluded.some((excluded) => within(excluded, path) !== undefined)) continue;
      added++;
      const stats = statOf(path);
      if (!stats) {
        extras[name] = null;
      } else if (stats.isFile() && canSave(path, stats, this.#limits.fileBytes)) {
        const object = await this.#git.text(["hash-object", "-w", "--no-filters", "--", path]);
        extras[name] = { object, mode: stats.mode & 0o7777 };
      } else if (stats.isFile()) {
        notices.push(this.#tooLarge([name]));
      }
    }
    return added;
  }

  #tooLarge(names: string[]): string {
    return `Undo cannot restore what is unreadable or over ${this.#limits.fileBytes / MB} MB: ${aFew(names)}.`;
  }

  #withScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    const scratch = join(this.#layout.store, "scratch");
    const clear = () => rmSync(scratch, { recursive: true, force: true });
    return this.#layout.locked(() => {
      clear();
      mkdirSync(scratch, { recursive: true, mode: 0o700 });
      return work(scratch).finally(clear);
    });
  }

  #nameOf(path: string): string {
    return within(this.#project, path) ?? path;
  }

  #pathOf(id: string): string {
    return join(this.#layout.manifestsOf(this.#options.owner), `${encodeURIComponent(id)}.json`);
  }

  #read(id: string): Manifest {
    const manifest = readManifest(this.#pathOf(id));
    if (manifest) return manifest;
    throw new Error(`the checkpoint is over ${this.#limits.keepDays} days old, or was made in another project`);
  }

  async #view(id: string): Promise<View> {
    const manifest = this.#read(id);
    this.#git.initialise();
    return View.open(manifest, this.#project, this.#git);
  }
}
