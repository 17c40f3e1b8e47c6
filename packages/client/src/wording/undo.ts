import { linesByPath, oneLine } from "@pi2/ai/text";
import type { ReversalReport } from "@pi2/sdk";

type Direction = "undo" | "redo";

const ACTIONS = {
  undo: { added: "remove", changed: "restore", deleted: "restore" },
  redo: { added: "create", changed: "change", deleted: "remove" },
};
const BY_OTHER = " (changed by a command or you)";

export function fileLines(
  files: ReversalReport["files"],
  direction: Direction,
  cwd: string | undefined,
  isPlan: boolean,
): string[] {
  return linesByPath(files, cwd, ({ change, by }) => [
    ACTIONS[direction][change] + (isPlan ? "" : "d"),
    by === "file_tool" ? "" : BY_OTHER,
  ]);
}

/** Paths are written from `cwd`, or else in full. */
export function reversalText(direction: Direction, report: ReversalReport, cwd?: string): string {
  const { prompt, files, left_alone, failed, kept, notices, dry_run = false } = report;
  const done = direction === "undo" ? "Took back" : "Brought back";
  const heading = dry_run ? "Would take back" : failed.length > 0 ? `${done} only in part` : done;
  return [
    `${heading}: ${oneLine(prompt.trim().split("\n")[0] ?? "")}`,
    ...fileLines(files, direction, cwd, dry_run),
    ...linesByPath(left_alone, cwd, ({ reason }) => [dry_run ? "leave alone" : "left alone", `: ${reason}`]),
    ...failureLines(failed, cwd),
    ...notices,
    kept.removed && `To get back what it removed or replaced: pi2 recover ${kept.removed}`,
    kept.earlier && `For copies from before the turn: pi2 recover ${kept.earlier} -o FOLDER`,
    kept.during && `For what you wrote during the turn: pi2 recover ${kept.during} -o FOLDER`,
    failed.length > 0 && `The ${direction} is not finished. Mend the cause, then ${direction} again to finish it.`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** A system error ends in the call and the paths of a temporary file, which tell the user nothing. */
export const failureLines = (failed: ReversalReport["failed"], cwd?: string) =>
  linesByPath(failed, cwd, ({ reason }) => ["could not write", `: ${reason.replace(/, \w+ '.*$/s, "")}`]);
