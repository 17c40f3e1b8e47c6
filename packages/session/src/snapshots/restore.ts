import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { attempt } from "../attempt.ts";
import { randomId } from "../names.ts";
import { statOf } from "./disk.ts";
import type { Git } from "./git.ts";
import { isLink, type SavedFile } from "./manifest.ts";
import { raw } from "./raw-names.ts";
import type { View } from "./view.ts";

/** File times come from a clock that lags a little. */
const CLOCK_SLACK_MS = 10;

/** Git only unpacks the contents into `scratch`; putting them in place, exactly and safely, is done here. */
export async function restoreFiles(view: View, paths: readonly string[], git: Git, scratch: string) {
  await unpack(view, paths, git, scratch);
  const failures: { path: string; reason: string }[] = [];
  // Deletions first, since a file may stand where a folder has to come back.
  for (const path of paths.toSorted((a, b) => Number(Boolean(view.at(a))) - Number(Boolean(view.at(b))))) {
    const file = view.at(path);
    try {
      if (file === undefined) throw new Error("no copy of it was saved");
      refuseDetour(dirname(path));
      if (file) put(path, file, join(scratch, file.object), view);
      else remove(path, view);
    } catch (error) {
      failures.push({ path, reason: messageOf(error) });
    }
  }
  return failures;
}

/** Writes each file that the snapshot has to where `placeOf` says. */
export async function extractFiles(
  view: View,
  paths: readonly string[],
  placeOf: (path: string) => string,
  git: Git,
  scratch: string,
) {
  await unpack(view, paths, git, scratch);
  for (const path of paths) {
    const file = view.at(path);
    if (!file) continue;
    fs.mkdirSync(raw(dirname(placeOf(path))), { recursive: true });
    put(placeOf(path), file, join(scratch, file.object), view);
  }
}

async function unpack(view: View, paths: readonly string[], git: Git, scratch: string): Promise<void> {
  const objects = new Set(paths.flatMap((path) => view.at(path)?.object ?? []));
  const unpacking = git.with({ workTree: scratch, index: join(scratch, "index") });
  const entries = [...objects].map((object) => `100644 ${object}\t${object}`);
  await unpacking.update(["--index-info"], entries);
  await unpacking.run(["checkout-index", "--all"]);
}

/** Through a folder that has become a link, we would change some other file. */
function refuseDetour(folder: string): void {
  for (let path = folder; path !== dirname(path); path = dirname(path)) {
    if (statOf(path)?.isDirectory() === false) throw new Error(`${path} is no longer a folder`);
  }
}

function remove(path: string, view: View): void {
  if (statOf(path)) fs.unlinkSync(raw(path));
  // Snapshots hold no empty folders, so age tells those that came with the file from those that were there before.
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    const born = statOf(folder)?.birthtimeMs;
    const isNew = born === 0 ? view.folderMode(folder) !== undefined : (born ?? 0) >= view.time - CLOCK_SLACK_MS;
    if (!isNew || view.isRoot(folder) || !attempt(() => fs.rmdirSync(raw(folder)) ?? true)) return;
  }
}

function put(path: string, { mode }: SavedFile, content: string, view: View): void {
  makeFolder(dirname(path), view);
  const old = statOf(path);
  if (old?.isDirectory()) removeEmptyFolders(path);
  const draft = raw(join(dirname(path), `.pi2-${randomId()}`));
  try {
    if (isLink(mode)) fs.symlinkSync(fs.readFileSync(content), draft);
    else fs.writeFileSync(draft, fs.readFileSync(content), { flag: "wx", mode: 0o600 });
    // Matters when root works on someone else's files; nobody else may, or need, do this.
    const owner = old ?? statOf(dirname(path));
    if (owner && process.getuid?.() === 0) attempt(() => fs.lchownSync(draft, owner.uid, owner.gid));
    if (!isLink(mode)) fs.chmodSync(draft, mode);
    fs.renameSync(draft, raw(path));
  } catch (error) {
    attempt(() => fs.unlinkSync(draft));
    throw error;
  }
}

function makeFolder(path: string, view: View): void {
  if (statOf(path)) return;
  makeFolder(dirname(path), view);
  fs.mkdirSync(raw(path));
  const mode = view.folderMode(path);
  // Its owner must be able to write to it, or the files could not go in.
  if (mode !== undefined) fs.chmodSync(raw(path), mode | 0o700);
}

function removeEmptyFolders(path: string): void {
  for (const entry of fs.readdirSync(raw(path), { withFileTypes: true })) {
    if (!entry.isDirectory()) throw new Error("a folder with other files is in its place");
    removeEmptyFolders(join(path, entry.name));
  }
  fs.rmdirSync(raw(path));
}
