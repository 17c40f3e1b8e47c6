// Lets a command go on after our process has ended.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { orNothing } from "@pi2/ai/internal";
import { allProcesses, liveGroups } from "./process-groups.ts";

export interface Started {
  pid: number;
  command: string;
  /** The value of `PI2_START` in its environment. */
  mark: string;
  input: ChildProcess["stdin"];
  output: Socket[];
}

/** A write to a pipe that nobody reads would kill it. Nobody is left to mask secrets, so nothing is logged. */
const DISCARD = "exec cat";
/** Many servers quit, and a terminal hangs up, at the end of their input. */
const HOLD = 'while kill -0 "$0"; do sleep 1; done';

/** Passes our ends of its pipes to small processes that end with it. Resolves to its process groups, if any is left. */
export async function handOver({ pid, mark, input, output }: Started, path = ""): Promise<number[]> {
  const groups = groupsOf(pid, mark);
  if (groups.length === 0) return [];
  const ends = [[input, HOLD] as const, ...output.map((stream) => [stream, DISCARD] as const)];
  for (const [stream, script] of ends) {
    if (!stream || stream.destroyed) continue;
    const holder = spawn("/bin/sh", ["-c", script, `${pid}`], {
      cwd: "/",
      env: { PATH: `/usr/bin:/bin:${path}` },
      stdio: [stream, "ignore", "ignore"],
      detached: true,
    });
    // At once: the descriptor blocks from now on.
    stream.destroy();
    await once(holder, "spawn");
    holder.unref();
  }
  return groups;
}

/** On Linux, also those of a daemon that has started a session of its own. */
function groupsOf(session: number, mark: string): number[] {
  const marked = allProcesses().filter(({ pid }) =>
    orNothing(() => readFileSync(`/proc/${pid}/environ`, "latin1").includes(`PI2_START=${mark}\0`)),
  );
  return [...new Set([...liveGroups(new Set([session])).keys(), ...marked.map(({ group }) => group)])];
}
