import type { ChildProcess } from "node:child_process";

/**
 * In the command line of the watchdog that stops a killed pi2's commands, followed by that pi2's pid. Files may still
 * change while such a watchdog outlives its pi2.
 */
export const WATCHDOG_NAME = "pi2-watchdog";

/**
 * Starts a program that cleans up after this process. Its input closes however we end, even by SIGKILL, and it has a
 * session of its own, so that the terminal's signals miss it. It is a last resort, so its failures are ignored.
 */
export function startWatchdog(program: string, args: string[], env: NodeJS.ProcessEnv): ChildProcess {
  // Not imported, since start-up loads this file.
  const { spawn } = process.getBuiltinModule("node:child_process");
  const watchdog = spawn(program, args, { cwd: "/", env, stdio: ["pipe", "ignore", "ignore"], detached: true });
  // It has no stdin if there were no file descriptors left.
  for (const emitter of [watchdog, watchdog.stdin]) emitter?.on("error", () => {});
  watchdog.unref();
  return watchdog;
}
