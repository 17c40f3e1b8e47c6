import { textOf } from "@pi2/ai";
import type { Reversal } from "@pi2/session";
import { UsageError } from "./usage-error.ts";

export interface ReversalReport extends Pick<Reversal, "files" | "notices"> {
  /** What the user had asked in that turn. */
  prompt: string;
  left_alone: Reversal["leftAlone"];
}

export function reversalReport(direction: "undo" | "redo", reversal: Reversal | undefined): ReversalReport {
  if (!reversal) throw new UsageError(`There is nothing to ${direction}.`);
  const { prompt, files, leftAlone, notices } = reversal;
  return { prompt: textOf(prompt), files, left_alone: leftAlone, notices };
}
