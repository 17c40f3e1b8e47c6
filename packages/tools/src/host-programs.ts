import { spawnSync } from "node:child_process";
import { delimiter, isAbsolute } from "node:path";
import type { ToolboxContext } from "./context.ts";
import { isWithin, realPath } from "./paths.ts";

const MAX_BYTES = 256 * 1024 * 1024;

type Host = Pick<ToolboxContext, "env" | "workspace">;

/** Asks git about a repository that a command may have made, so it must run no program of that repository's choice. */
export const askGit = (toolbox: Host, cwd: string, args: string[]): Buffer =>
  runGit(toolbox, cwd, args).stdout ?? Buffer.of();

/** As `askGit`, for a caller that must know whether the answer is whole. */
export function runGit(toolbox: Host, cwd: string, args: string[], input?: string) {
  // Started from a hook, we have variables that would point git at another repository or index.
  const kept = Object.entries(helperEnv(toolbox)).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name));
  // A partial clone fetches what it lacks.
  const env = { ...Object.fromEntries(kept), GIT_ALLOW_PROTOCOL: "" };
  const options = { cwd, env, input, timeout: 10_000, maxBuffer: MAX_BYTES };
  return spawnSync("git", ["-c", "core.fsmonitor=false", ...args], options);
}

/** For the programs that we run outside, which must not be found in a folder that commands can write to. */
export function helperEnv({ env, workspace }: Host): ToolboxContext["env"] {
  const roots = workspace.map(realPath);
  const isSafe = (folder: string) => isAbsolute(folder) && !roots.some((root) => isWithin(root, realPath(folder)));
  const { PATH = "/usr/bin:/bin" } = env;
  // With a workspace such as `/`, no folder would be left.
  return { ...env, PATH: PATH.split(delimiter).filter(isSafe).join(delimiter) || PATH };
}
