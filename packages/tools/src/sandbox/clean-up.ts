import { once } from "node:events";
import { startWatchdog } from "@pi2/agent-core/internal";
import type { Placeholder } from "./placeholders.ts";

/**
 * Its input closes when it is dismissed, or however we die. It then clears up. Its arguments are the folder, the files
 * that must not be left, a `-`, and each placeholder with our claim on it, which it leaves to us if it is
 * sent a line.
 */
const CLEAN_UP = `read -r alive; state=$1; shift
while [ "$1" != - ]; do rm -f -- "$1"; shift; done
shift
while [ -z "$alive" ] && [ $# -gt 0 ]; do rm -f -- "$2"; rmdir -- "\${2%/*}" && rmdir -- "$1"; shift 2; done
chmod -R u+rwX -- "$state"; rm -rf -- "$state"`;
const FOREVER_MS = 2 ** 30;

/** Sees to it that `folder` is removed, even if we are killed. Returns the function that has it done now. */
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

/** Keeps our process alive for `work`, which waits only on handles that do not. */
export async function holding(work: Promise<unknown>): Promise<void> {
  const timer = setTimeout(() => {}, FOREVER_MS);
  await work.finally(() => clearTimeout(timer));
}
