import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { orNothing } from "../paths.ts";
import { secretTest } from "../policy/secret-files.ts";
import type { Workbench } from "../workbench.ts";

/** Bounds the start in a huge folder. The walk goes level by level, so what is near the top is always found. */
export const MAX_ENTRIES = 50_000;
const MAX_LISTING_BYTES = 256 * 1024 * 1024;
/** Other people's code, in which `*.pem` is a list of authorities or a test's fixture. */
const SKIPPED = /^(\.git|node_modules|site-packages|\.?venv|\.tox|vendor|target|\.cache|\.cargo|\.rustup|\.npm)$/;

export const isDependencyFolder = (name: string) => SKIPPED.test(name);

/** The secret files under `root`, and the paths that deny rules match. */
export function workspaceMasks(bench: Workbench, root: string): { secret: string[]; denied: string[] } {
  const isSecret = secretTest(bench);
  const secret: string[] = [];
  const denied: string[] = [];
  const folders = [root];
  let entries = 0;
  for (const folder of folders) {
    for (const entry of orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      entries++;
      const path = join(folder, entry.name);
      if (
        bench.denied.path("write", path) &&
        (bench.denied.path("read", path) || !bench.denied.path("write", folder))
      ) {
        denied.push(path);
      }
      if (bench.denied.path("read", path)) continue;
      if (!entry.isDirectory() && isSecret(path)) secret.push(path);
      if (entry.isDirectory() && !isDependencyFolder(entry.name)) folders.push(path);
    }
    if (entries > MAX_ENTRIES) break;
  }
  return { secret: untracked(bench, root, secret), denied };
}

/** A tracked file can be read from git anyway, and `git commit -a` would commit its mask. */
function untracked({ env }: Workbench, root: string, paths: string[]): string[] {
  // Started from a hook, we have variables that would point git at another repository or index.
  const kept = Object.entries(env).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name));
  // A command may have made the repository, and a partial clone fetches what it lacks with a program of its choice.
  const plainEnv = { ...Object.fromEntries(kept), GIT_ALLOW_PROTOCOL: "" };
  const trackedIn = (cwd: string) => {
    // All of them, since the names that we are after might not fit on a command line.
    const args = ["-c", "core.fsmonitor=false", "ls-files", "-z"];
    const options = { cwd, env: plainEnv, encoding: "utf8", timeout: 10_000, maxBuffer: MAX_LISTING_BYTES } as const;
    return new Set(spawnSync("git", args, options).stdout?.split("\0"));
  };
  // A file in a submodule or a nested repository is tracked there, if anywhere.
  const repositoryOf = (folder: string): string =>
    folder === root || existsSync(join(folder, ".git")) ? folder : repositoryOf(dirname(folder));
  const listings = new Map<string, Set<string>>();
  return paths.filter((path) => {
    const repository = repositoryOf(dirname(path));
    const tracked = listings.get(repository) ?? trackedIn(repository);
    listings.set(repository, tracked);
    return !tracked.has(relative(repository, path));
  });
}
