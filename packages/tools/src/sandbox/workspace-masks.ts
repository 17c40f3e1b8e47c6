import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { orNothing } from "../paths.ts";
import { secretTest } from "../policy/secret-files.ts";
import type { Workbench } from "../workbench.ts";

/** Bounds the start in a huge folder. The walk goes level by level, so what is near the top is always found. */
const MAX_ENTRIES = 50_000;
/** Other people's code, in which `*.pem` is a list of authorities or a test's fixture. */
const SKIPPED = /^(\.git|node_modules|site-packages|\.?venv|\.tox|vendor|target|\.cache|\.cargo|\.rustup|\.npm)$/;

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
      if (entry.isDirectory() && !SKIPPED.test(entry.name)) folders.push(path);
    }
    if (entries > MAX_ENTRIES) break;
  }
  return { secret: untracked(bench, root, secret), denied };
}

/** A tracked file can be read from git anyway, and `git commit -a` would commit its mask. */
function untracked({ env }: Workbench, root: string, paths: string[]): string[] {
  if (paths.length === 0) return [];
  const names = paths.map((path) => relative(root, path));
  const args = ["-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files", "-z", "--", ...names];
  const { stdout } = spawnSync("git", args, { cwd: root, env, encoding: "utf8", timeout: 10_000 });
  const tracked = new Set(stdout?.split("\0"));
  return paths.filter((path) => !tracked.has(relative(root, path)));
}
