import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { walkFolder } from "../folder-walk.ts";
import { secretTest } from "../policy/secret-files.ts";
import type { Workbench } from "../workbench.ts";

const MAX_LISTING_BYTES = 256 * 1024 * 1024;

/** The secret files under `root`, and the paths that deny rules match. */
export function workspaceMasks(bench: Workbench, root: string): { secret: string[]; denied: string[] } {
  const isSecret = secretTest(bench);
  const secret: string[] = [];
  const denied: string[] = [];
  walkFolder(root, (path, entry) => {
    const unreadable = bench.denied.path("read", path);
    if (bench.denied.path("write", path) && (unreadable || !bench.denied.path("write", dirname(path)))) {
      denied.push(path);
    }
    if (unreadable) return "skip";
    if (!entry.isDirectory() && isSecret(path)) secret.push(path);
  });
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
