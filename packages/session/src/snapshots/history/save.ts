import { existsSync, type Stats } from "node:fs";
import { join, resolve } from "node:path";
import { REASONS, usableSpace } from "../allowance.ts";
import { type Copies, LARGE_BYTES, objectOf, saveFile } from "../copies.ts";
import { canRead, entriesOf, identityOf, statOf } from "../disk.ts";
import { repositoryAt } from "../git.ts";
import type { SnapshotLimits } from "../git-snapshots.ts";
import { table, within } from "../manifest.ts";
import { isObjectFile, type RepositoryFiles, readFiles } from "./files.ts";

/** What git has half written. */
const TRANSIENT = /\.lock$|(^|\/)(\.?tmp[-_][^/]*|gc\.pid)$/;
/** How much of the store one scan may fill with history. */
const STORE_SHARE = 0.25;

export interface HistorySaver {
  /** The repository that the root belongs to. Saved once, however often this is called. */
  saveOwn(): Promise<RepositoryFiles>;
  /** Git folders, by their paths from the root. */
  saveNested(folders: readonly string[]): Promise<void>;
  /** As `RootState.repositories`. */
  readonly saved: Record<string, string>;
  readonly gaps: [string, string][];
}

/** Saves the git folders of one root, for one scan. `last` is what the scan before saved. */
export function historySaver(
  { path: root, limits }: { path: string; limits: SnapshotLimits },
  copies: Copies,
  last: Record<string, string> = {},
): HistorySaver {
  const began = Date.now();
  const saved = table<string>();
  const gaps: [string, string][] = [];
  let room = limits.storeBytes * STORE_SHARE;
  let own: Promise<RepositoryFiles> | undefined;

  async function saveOne(path: string, name: string, stats: Stats): Promise<RepositoryFiles[string] | null> {
    const mode = stats.mode & 0o7777;
    const fits = stats.size < LARGE_BYTES || stats.size <= Math.min(room, usableSpace(copies.folder));
    if (!isObjectFile(name) && fits) {
      room -= stats.size;
      const file = await saveFile(path, copies);
      return file && { ...file, identity: identityOf(stats, began) };
    }
    // Naming these by their path and size saves reading gigabytes.
    const object = objectOf(`${name} ${stats.size}`);
    const identity = isObjectFile(name) ? undefined : identityOf(stats);
    if (copies.has(object)) return { object, mode, identity };
    if (!fits) return { object: copies.link(path, object), mode, identity };
    room -= stats.size;
    return { object: await copies.save(path, stats.size, () => object), mode };
  }

  async function saveRepository(folder: string): Promise<RepositoryFiles> {
    const key = within(root, folder) ?? folder;
    const files = table<RepositoryFiles[string]>();
    if (key in saved) return files;
    const before = readFiles(last[key], copies);

    async function visit(prefix: string): Promise<void> {
      for (const entry of entriesOf(join(folder, prefix)) ?? []) {
        const name = prefix + entry.name;
        const path = `${folder}/${name}`;
        const known = before[name];
        if (known && isObjectFile(name)) files[name] = known;
        else if (TRANSIENT.test(name)) continue;
        else if (!entry.isFolder) await visitFile(path, name, known);
        else if (name.startsWith("modules/") && isRepository(path)) await saveRepository(path);
        else await visit(`${name}/`);
      }
    }

    async function visitFile(path: string, name: string, known?: RepositoryFiles[string]): Promise<void> {
      const stats = statOf(path);
      if (!stats) return;
      try {
        const file = known?.identity === identityOf(stats) ? known : await saveOne(path, name, stats);
        if (file) files[name] = file;
      } catch (error) {
        // Git may have removed it meanwhile. A link fails across file systems.
        if (!statOf(path)) return;
        if (canRead(path) && (error as NodeJS.ErrnoException).syscall !== "link") throw error;
        gaps.push([within(root, path) ?? path, canRead(path) ? REASONS.size : REASONS.access]);
      }
    }

    await visit("");
    saved[key] = copies.saveBytes(JSON.stringify(files));
    return files;
  }

  return {
    saved,
    gaps,
    saveOwn() {
      const { common } = repositoryAt(root);
      own ??= isRepository(common) ? saveRepository(common) : Promise.resolve(table());
      return own;
    },
    async saveNested(folders) {
      for (const folder of folders) await saveRepository(resolve(root, folder));
    },
  };
}

const isRepository = (folder: string) => ["HEAD", "objects"].every((name) => existsSync(join(folder, name)));
