// The race runs in network and PID namespaces of its own. So no agent can reach anything but the model server, and
// every process in sight is one that the race started, daemons included.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "../support/measure.ts";
import { cpuMs, megabytes, procFile } from "../support/proc.ts";

const INIT_NAME = "pi2-race-init";
const UNSHARE = ["--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"];

export const isIsolated = () =>
  process.ppid === 1 && procFile(1, "cmdline").includes(INIT_NAME) && Object.keys(networkInterfaces()).join() === "lo";

export const canIsolate = () => spawnSync("unshare", [...UNSHARE, "ip", "link", "set", "lo", "up"]).status === 0;

/** Runs this program again, isolated, and returns its exit code. */
export function runIsolated(env: Record<string, string>): number {
  // The shell stays, as the init process that reaps orphans.
  const init = ["sh", "-c", 'ip link set lo up && "$@"; exit $?', INIT_NAME];
  const argv = [...UNSHARE, ...init, ...process.argv];
  return spawnSync("unshare", argv, { stdio: "inherit", env: { ...process.env, ...env } }).status ?? 1;
}

/** The processes of the agent that is running: all but init, the race and tmux. */
export const agentPids = () =>
  readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 1 && pid !== process.pid && !procFile(pid, "comm").startsWith("tmux"));

export const agentRssMb = () => sum(agentPids().map((pid) => megabytes(pid, "VmRSS")));

/** The processor time of those processes, of the children that they have reaped, and of orphans. */
export const agentCpuMs = () => cpuMs(1).reaped + sum(agentPids().flatMap((pid) => Object.values(cpuMs(pid))));

export async function endAgent(): Promise<void> {
  assert(isIsolated(), "Outside its namespace, the race cannot tell which processes are its own.");
  for (let tries = 0; tries < 100 && agentPids().length > 0; tries++) {
    for (const pid of agentPids()) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It has ended by itself.
      }
    }
    await sleep(20);
  }
}
