// The commands of a pi2 that was killed get a moment to clean up, and can write until its watchdog has ended them.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { WATCHDOG_NAME } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";

/** A watchdog gives up after 4 s, so this is reached only if it is stopped or starved. */
const LONGEST_WAIT_MS = 20_000;
const HOST = new RegExp(`${WATCHDOG_NAME}[\\0 ](\\d+)\\0?$`);

/** Resolves once no such command is left. */
export async function orphansEnded(): Promise<void> {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  // Only those that are there now, so that other kills on a busy machine cannot keep us waiting.
  for (let left = orphanedWatchdogs(); left.length > 0 && Date.now() < deadline; left = orphanedWatchdogs(left))
    await sleep(20);
}

function orphanedWatchdogs(among?: string[]): string[] {
  const isOrphan = (commandLine: string, parent: () => string | undefined) => {
    const host = HOST.exec(commandLine)?.[1];
    return host !== undefined && host !== (parent() ?? host);
  };
  if (process.platform === "linux") {
    const read = (pid: string, name: string) => orNothing(() => readFileSync(`/proc/${pid}/${name}`, "latin1")) ?? "";
    const pids = among ?? orNothing(() => readdirSync("/proc").filter((name) => /^\d+$/.test(name))) ?? [];
    return pids.filter((pid) => isOrphan(read(pid, "cmdline"), () => /^PPid:\s*(\d+)/m.exec(read(pid, "status"))?.[1]));
  }
  const table = orNothing(() => execFileSync("/bin/ps", ["-xww", "-o", "pid=,ppid=,args="], { env: {} }).toString());
  return (table?.split("\n") ?? []).flatMap((row) => {
    const [pid = "", parent] = row.trim().split(/\s+/, 2);
    return (among?.includes(pid) ?? true) && isOrphan(row, () => parent) ? pid : [];
  });
}
