// What Linux tells of a process.
import { readFileSync } from "node:fs";

/** Empty once the process has gone. */
export function procFile(pid: number | undefined, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "latin1");
  } catch {
    return "";
  }
}

/** Resident memory: now, or at its peak. */
export function megabytes(pid: number | undefined, field: "VmRSS" | "VmHWM"): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(procFile(pid, "status"))?.[1] ?? 0) / 1024;
}

const MS_PER_TICK = 10;

/** The processor time of a process, and that of the children that it has reaped. */
export function cpuMs(pid: number): { own: number; reaped: number } {
  const stat = procFile(pid, "stat");
  // The name may hold spaces, so fields are counted from its end.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [user = 0, system = 0, childUser = 0, childSystem = 0] = fields.slice(11, 15).map(Number);
  return { own: MS_PER_TICK * (user + system), reaped: MS_PER_TICK * (childUser + childSystem) };
}
