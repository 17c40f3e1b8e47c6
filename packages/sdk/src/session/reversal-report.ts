import type { Prompter } from "@pi2/agent-core";
import { textOf } from "@pi2/ai";
import { linesByPath, UsageError } from "@pi2/ai/text";
import type { Reversal, Rewind, UndoOptions } from "@pi2/session";
import type { Places } from "../config/places.ts";

export interface ReversalReport extends Pick<Reversal, "files" | "failed" | "kept" | "notices" | "turns"> {
  /** What the user had asked in that turn. */
  prompt: string;
  left_alone: Reversal["leftAlone"];
  /** Set if it only tells what would happen. */
  dry_run?: true;
}

export interface RewindReport extends Omit<ReversalReport, "kept" | "dry_run">, Pick<Rewind, "kept"> {
  turns: number;
  /** The first of the prompts that were taken back, as it was typed. Empty if pi2 wrote it. */
  draft: string;
}

type Direction = "undo" | "redo";

export function reversalReport(direction: Direction, reversal: Reversal | undefined, dryRun = false): ReversalReport {
  if (!reversal) throw new UsageError(`There is nothing to ${direction}.`);
  const { prompt, files, leftAlone, failed, kept, notices, turns } = reversal;
  return {
    prompt: textOf(prompt),
    files,
    left_alone: leftAlone,
    failed,
    kept,
    notices,
    ...(turns && { turns }),
    ...(dryRun && { dry_run: true }),
  };
}

/** A goal on a branch is one turn of its session, so its undo would seem to have taken the work back. */
export async function withBranchNotice(report: ReversalReport, places: Places, session?: string) {
  if (!report.prompt.startsWith("Goal: ")) return report;
  const { goalsOf } = await import("./goals.ts");
  const goal = goalsOf(places)
    .list()
    .find(({ spec, state }) => state.session === session && report.prompt === `Goal: ${spec.goal}`);
  if (!goal?.spec.branch || !goal.state.tip) return report;
  const { id, spec, state } = goal;
  const notice = state.mergedInto
    ? `Its work stays on ${state.mergedInto}, into which it was merged.`
    : `Its work stays on the branch ${spec.branch}. To throw that away: pi2 discard ${id}`;
  return { ...report, notices: [...report.notices, notice] };
}

/** The choices must stay in sight on a small screen. */
const MAX_ASKED = 8;
const CHOICES = { "Take back all of it": "all", "Take back only what file tools wrote": "written" } as const;

/** Asks a person about the files that may be their own work. Throws if they call it off. `dryRun`: the command has one. */
export function askAboutFiles(
  select: Required<Prompter>["select"],
  cwd: string,
  { dryRun = true } = {},
): UndoOptions["choose"] {
  return async (files) => {
    const others = files.filter(({ by }) => by === "other");
    const lines = linesByPath(others, cwd, ({ change }) => [change === "added" ? "remove" : "restore"]);
    const more = `  and ${lines.length - MAX_ASKED} more${dryRun ? ", which --dry-run lists" : ""}`;
    const shown = lines.length > MAX_ASKED + 1 ? [...lines.slice(0, MAX_ASKED), more] : lines;
    const question = ["A command, or you while it ran, changed these. Undo would:", ...shown];
    const answer = await select(question.join("\n"), [...Object.keys(CHOICES), "Cancel"]);
    const choice = Object.entries(CHOICES).find(([label]) => label === answer)?.[1];
    if (!choice) throw new UsageError("Nothing was taken back.");
    return choice;
  };
}
