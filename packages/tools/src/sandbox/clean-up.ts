import { once } from "node:events";
import { startWatchdog } from "@pi2/agent-core/internal";
import type { Placeholder } from "./placeholders.ts";

/**
 * Runs when its input closes, whether we dismiss it or die. Its arguments are the folder, the files to delete, a `-`,
 * and each placeholder with our claim on it. If it is sent a line, it leaves the placeholders to us.
 */
const CLEAN_UP = `read -r alive; state=$1; shift
while [ "$1" != - ]; do rm -f -- "$1"; shift; done
shift
while [ -z "$alive" ] && [ $# -gt 0 ]; do rm -f -- "$2"; rmdir -- "\${2%/*}" && rmdir -- "$1"; shift 2; done
chmod -R u+rwX -- "$state"; rm -rf -- "$state"`;
const FOREVER_MS = 2 ** 30;

/** Arranges for `folder` to be removed even if we are killed. Returns a function that removes it now. */
export function removeLater(folder: string, PATH = "", banned: string[] = [], placeholders: Placeholder[] = []) {
  const claimed = placeholders.flatMap(({ path, claim }) => [path, claim]);
  const args = ["-c", CLEAN_UP, "sh", folder, ...banned, "-", ...claimed];
  const watchdog = startWatchdog("/bin/sh", args, { PATH: `${PATH}:/usr/bin:/bin` });
  const done = once(watchdog, "exit").catch(() => {});
  return (): Promise<unknown> => {
    if (watchdog.stdin?.writable) watchdog.stdin.end("alive\n");
    return done;
  };
}

/** Keeps the process alive during `work`, which waits only on unreferenced handles. */
export async function keepAliveDuring(work: Promise<unknown>): Promise<void> {
  const timer = setTimeout(() => {}, FOREVER_MS);
  await work.finally(() => clearTimeout(timer));
}
