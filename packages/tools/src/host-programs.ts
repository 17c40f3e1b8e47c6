import { spawnSync } from "node:child_process";
import { delimiter, isAbsolute } from "node:path";
import type { ToolboxContext } from "./context.ts";
import { isWithin, realPath } from "./paths.ts";

const MAX_BYTES = 256 * 1024 * 1024;

/** Asks git about a repository that a command may have made, so it must run no program of that repository's choice. */
export function askGit(toolbox: Pick<ToolboxContext, "env" | "workspace">, cwd: string, args: string[]): Buffer {
  // Started from a hook, we have variables that would point git at another repository or index.
  const kept = Object.entries(helperEnv(toolbox)).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name));
  // A partial clone fetches what it lacks.
  const env = { ...Object.fromEntries(kept), GIT_ALLOW_PROTOCOL: "" };
  const options = { cwd, env, timeout: 10_000, maxBuffer: MAX_BYTES };
  return spawnSync("git", ["-c", "core.fsmonitor=false", ...args], options).stdout ?? Buffer.of();
}

/** For the programs that we run outside, which must not be found in a folder that commands can write to. */
export function helperEnv({ env, workspace }: Pick<ToolboxContext, "env" | "workspace">): ToolboxContext["env"] {
  const roots = workspace.map(realPath);
  const isSafe = (folder: string) => isAbsolute(folder) && !roots.some((root) => isWithin(root, realPath(folder)));
  const { PATH = "/usr/bin:/bin" } = env;
  // With a workspace such as `/`, no folder would be left.
  return { ...env, PATH: PATH.split(delimiter).filter(isSafe).join(delimiter) || PATH };
}
