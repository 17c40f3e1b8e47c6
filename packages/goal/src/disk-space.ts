import { randomBytes } from "node:crypto";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { GoalError } from "./errors.ts";
import type { Ending } from "./report.ts";

const RESERVE_BYTES = 1024 * 1024;
const FULL_BYTES = 16 * 1024;
const NO_SPACE = /\b(ENOSPC|EDQUOT)\b|No space left on device|Disk quota exceeded/;

/** Holds back room for the last state and the report. Returns the function that gives it up. */
export function reserveSpace(folder: string): () => void {
  const file = join(folder, "reserve");
  // Random, since a file system may compress it.
  orNothing(() => writeFileSync(file, randomBytes(RESERVE_BYTES)));
  return () => rmSync(file, { force: true });
}

/** Checks that fail on a full disk say nothing about the code. */
export function requireSpace(folder: string): void {
  const stats = orNothing(() => statfsSync(folder));
  if (stats?.blocks && stats.bavail * stats.bsize < FULL_BYTES) throw new GoalError(`ENOSPC in ${folder}`);
}

export function explainFullDisk(ending: Ending): Ending {
  if (ending.outcome !== "failed" || !NO_SPACE.test(ending.reason)) return ending;
  return { outcome: "failed", reason: `The disk is full, so free some space. (${ending.reason})` };
}
