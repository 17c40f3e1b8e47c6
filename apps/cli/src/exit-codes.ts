import { constants } from "node:os";
import type { GoalOutcome } from "@pi2/sdk";

export function signalExit(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

export const EXIT = {
  done: 0,
  failed: 1,
  usage: 2,
  stuck: 3,
  limit: 4,
  budget: 5,
  review: 6,
  blocked: 7,
  aborted: signalExit("SIGINT"),
} satisfies Record<GoalOutcome | "usage", number>;
