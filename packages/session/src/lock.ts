import {
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { randomId, shortHash } from "./names.ts";

type LockResult = { release(): void } | { heldBy: number };

/**
 * Takes the lock that `folder` stands for. Each claimant leaves an empty file named for its process, and then looks
 * for others. Two that arrive together may both withdraw but can never both win, and a dead one's file can be removed
 * without a race, which is not true of a single lock file.
 */
export function tryLock(folder: string, foreignMs = Number.POSITIVE_INFINITY): LockResult {
  const machine = machineId();
  const mine = [process.pid, startOf(process.pid) ?? "unknown", machine, randomId()].join("_");
  const release = () => {
    orNothing(() => rmSync(join(folder, mine)));
    orNothing(() => rmdirSync(folder));
  };

  for (let tries = 1; ; tries++) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(folder, mine), "", { mode: 0o600 });
      break;
    } catch (error) {
      // The last holder may have removed the folder in between.
      if (tries === 5) throw error;
    }
  }

  for (const other of readdirSync(folder)) {
    const [pid, start, where] = other.split("_");
    if (other === mine || !where) continue;
    // A process on another machine or in another container cannot be looked up, so it counts as alive for `foreignMs`.
    const age = () => Date.now() - (orNothing(() => statSync(join(folder, other)).mtimeMs) ?? 0);
    if (where === machine ? isRunning(Number(pid), start) : age() < foreignMs) {
      release();
      return { heldBy: Number(pid) };
    }
    rmSync(join(folder, other), { force: true });
  }
  return { release };
}

function machineId(): string {
  return shortHash(`${hostname()} ${orNothing(() => readlinkSync("/proc/self/ns/pid"))}`);
}

function isRunning(pid: number, start?: string): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPERM") return false;
  }
  const now = startOf(pid);
  return now === undefined || start === "unknown" || now === start;
}

/** Tells a process from a later one with the same pid. */
function startOf(pid: number): string | undefined {
  return orNothing(() => {
    if (process.platform !== "linux") {
      const { execFileSync } = process.getBuiltinModule("node:child_process");
      return shortHash(execFileSync("/bin/ps", ["-o", "lstart=", "-p", `${pid}`], { env: {}, encoding: "utf8" }));
    }
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8");
    return fields[0] === "Z" ? "ended" : shortHash(`${boot} ${fields[19]}`);
  });
}
