import { writeSync } from "node:fs";
import { oneLine } from "@pi2/ai/text";
import type { SessionOptions } from "@pi2/sdk";

const lines: string[] = [];

/** At the very end, when the console has given the screen back. */
export const listAtExit: SessionOptions["keepJobs"] = (jobs) => {
  if (lines.length === 0 && jobs.length > 0) process.on("exit", print);
  for (const { command, groups } of jobs) {
    const kill = `kill -- ${groups.map((group) => `-${group}`).join(" ")}`;
    if (groups.length > 0) lines.push(`Left running: ${oneLine(command)}`, `  To stop it: ${kill}`);
    else lines.push(`Stopped, because it ran in the sandbox, which ends with pi2: ${oneLine(command)}`);
  }
};

function print(): void {
  try {
    writeSync(2, `${lines.join("\n")}\n`);
  } catch {
    // The terminal has gone.
  }
}
