// A check that is run with secret files readable may copy them, as a bundler does with `.env`.
import { lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { Runtime } from "../runtime/runtime.ts";

const MAX_FILE_BYTES = 64 * 1024 * 1024;
/** A file system's clock is coarser than ours. */
const CLOCK_MS = 20;

/** Runs `check`, and then takes back each file of the workspace into which it has put a secret. */
export async function withoutSecretCopies<Result>(
  { conversation: { snapshots }, setup, toolbox }: Runtime,
  secretFiles: readonly string[],
  check: () => Promise<Result>,
): Promise<Result> {
  if (secretFiles.length === 0) return check();
  const before = await snapshots.take().catch(() => undefined);
  const started = Date.now() - CLOCK_MS;
  try {
    return await check();
  } finally {
    const read = (path: string) => orNothing(() => readFileSync(path, "utf8")) ?? "";
    const originals = secretFiles.map((path) => read(path).trim()).filter(Boolean);
    const hasSecret = (text: string) =>
      originals.some((whole) => text.includes(whole)) || toolbox.redactor.redact(text) !== text;
    const copies = setup.places.workspace
      .flatMap((root) => writtenSince(root, started))
      .filter(({ path }) => !secretFiles.includes(path) && hasSecret(read(path)));
    const paths = copies.map(({ path }) => path);
    const changes =
      before && paths.length > 0 ? await snapshots.changes(before.id, (await snapshots.take()).id, paths) : [];
    const saved = changes.flatMap(({ path, change }) => (change === "changed" ? path : []));
    if (before && saved.length > 0) await snapshots.restore(before.id, saved);
    // An older file of which there is no copy may be a database, and stays.
    for (const { path, isNew } of copies) if (isNew && !saved.includes(path)) rmSync(path, { force: true });
  }
}

/** Also in caches and build folders, which no checkpoint has. */
function writtenSince(folder: string, time: number): { path: string; isNew: boolean }[] {
  return (orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === ".git" ? [] : writtenSince(path, time);
    const stats = entry.isFile() && orNothing(() => lstatSync(path));
    return stats && stats.ctimeMs >= time && stats.size <= MAX_FILE_BYTES
      ? { path, isNew: stats.birthtimeMs >= time }
      : [];
  });
}
