// Each program that we start leads a new session, and a process group with the same id.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { orNothing } from "@pi2/ai/internal";

const GRACE_MS = 2000;

/** The living processes of this machine. Empty without Linux's /proc. */
export function allProcesses(): { pid: number; parent: number; group: number; session: number }[] {
  const names = process.platform === "linux" ? orNothing(() => readdirSync("/proc")) : undefined;
  return (names ?? []).filter(Number).flatMap((name) => {
    const stat = orNothing(() => readFileSync(`/proc/${name}/stat`, "utf8")) ?? "";
    const [state, parent, group, session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 4);
    if (!stat || state === "Z") return [];
    return { pid: Number(name), parent: Number(parent), group: Number(group), session: Number(session) };
  });
}

/** The session of each live process group in `sessions`, by group. */
export function liveGroups(sessions: ReadonlySet<number>): Map<number, number> {
  if (sessions.size === 0) return new Map();
  // Only /proc shows the groups that `timeout` and `set -m` make, and tells the living from unreaped zombies.
  const all = allProcesses();
  if (all.length === 0) return new Map([...sessions].filter((id) => signalGroup(id, 0)).map((id) => [id, id]));
  return new Map(all.filter(({ session }) => sessions.has(session)).map(({ group, session }) => [group, session]));
}

export function signalSessions(sessions: ReadonlySet<number>, signal: NodeJS.Signals | 0): boolean {
  const groups = liveGroups(sessions);
  for (const group of groups.keys()) signalGroup(group, signal);
  return groups.size > 0;
}

export function endSessions(sessions: ReadonlySet<number>): Promise<void> {
  return endGradually((signal) => signalSessions(sessions, signal));
}

/**
 * Sends SIGTERM, waits, then sends SIGKILL. The last wait is bounded too, since a process stuck in the kernel outlives
 * SIGKILL. `send` returns whether any process got the signal.
 */
export async function endGradually(send: (signal: NodeJS.Signals | 0) => boolean | Promise<boolean>): Promise<void> {
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    if (!(await send(signal))) return;
    for (let waited = 0, pause = 2; waited < GRACE_MS; waited += pause, pause = Math.min(2 * pause, 100)) {
      await sleep(pause);
      if (!(await send(0))) return;
    }
  }
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  return orNothing(() => process.kill(-group, signal)) ?? false;
}
