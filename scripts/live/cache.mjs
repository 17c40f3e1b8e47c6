import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** A path in the folder that keeps the server and the model between runs. */
export function cached(...names) {
  const root = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pi2-live");
  mkdirSync(root, { recursive: true });
  return join(root, ...names);
}

/** Runs a program that fills the cache. Its output goes to stderr, since stdout carries results. */
export function install(program, args, ifMissing = `${program} was not found.`) {
  const { error, status, signal } = spawnSync(program, args, { stdio: ["ignore", 2, 2] });
  if (error) throw error.code === "ENOENT" ? new Error(ifMissing) : error;
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed (${signal ?? `exit ${status}`}).`);
}
