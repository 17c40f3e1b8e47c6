// What a project's sandboxes keep from one session to the next: private caches, the list of masked files, and
// notes of unchecked commands.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readlinkSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { realPath } from "../paths.ts";

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

export function keptFolderOf({ cacheDir, workspace, cwd, sandbox }: ToolboxContext): string {
  const { root = workspace[0] ?? cwd, cache = cacheDir } = sandbox?.project ?? {};
  const name = basename(root)
    .replace(/[^\w.-]/g, "_")
    .slice(0, 40);
  return join(cache, "sandbox-caches", `${name}-${createHash("sha256").update(root).digest("hex").slice(0, 12)}`);
}

/** Also removes those of projects that have not been used for long. */
export function openKeptFolder(toolbox: ToolboxContext): string {
  const folder = keptFolderOf(toolbox);
  const parent = dirname(folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  utimesSync(folder, new Date(), new Date());

  const all = readdirSync(parent).map((other) => join(parent, other));
  const old = all.filter((path) => (orNothing(() => statSync(path).mtimeMs) ?? Date.now()) < Date.now() - KEEP_MS);
  // Go makes its modules read-only.
  const remove = ["-c", 'chmod -R u+rwX -- "$@"; rm -rf -- "$@"', "sh", ...old];
  if (old.length > 0)
    spawn("/bin/sh", remove, { env: { PATH: "/usr/bin:/bin" }, stdio: "ignore", detached: true })
      .on("error", () => {})
      .unref();
  return realPath(folder);
}

/** Only one sandbox at a time may write to a layer. The claim lasts as long as its folder `state` and our process do. */
export function claimLayers(folder: string, state: string): boolean {
  const lock = join(folder, "layers-owner");
  const [, pid, holder] = /^(\d+):(.*)$/s.exec(orNothing(() => readlinkSync(lock)) ?? "") ?? [];
  if (holder && !(existsSync(holder) && orNothing(() => process.kill(Number(pid), 0)))) rmSync(lock, { force: true });
  orNothing(() => symlinkSync(`${process.pid}:${state}`, lock));
  return orNothing(() => readlinkSync(lock)) === `${process.pid}:${state}`;
}
