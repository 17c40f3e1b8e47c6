import { linesByPath, oneLine } from "@pi2/ai/text";
import type { ReversalReport, RewindReport } from "@pi2/sdk";
import { counted } from "./figures.ts";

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
  const { failed, kept } = report;
  return [
    ...outcomeLines(direction, report, cwd),
    kept.removed && `To get back what it removed or replaced: pi2 recover ${kept.removed}`,
    ...copyLines(kept, "the turn"),
    failed.length > 0 && `The ${direction} is not finished. Mend the cause, then ${direction} again to finish it.`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function rewindText({ kept, ...report }: RewindReport, cwd?: string): string {
  const later = kept.some(({ removed }) => removed) ? " After another prompt, pi2 recover still has the files." : "";
  return [
    ...outcomeLines("undo", report, cwd),
    ...kept.flatMap((each) => copyLines(each, "a turn")),
    report.failed.length > 0 && "It is not finished. Mend the cause, and /undo goes on from here.",
    `/redo brings it all back.${later}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function outcomeLines(direction: Direction, report: Omit<ReversalReport, "kept">, cwd?: string): string[] {
  const { prompt, files, left_alone, failed, notices, turns = 1, dry_run = false } = report;
  const done = direction === "undo" ? "Took back" : "Brought back";
  const heading = dry_run ? "Would take back" : failed.length > 0 ? `${done} only in part` : done;
  const extent = turns > 1 ? ` ${counted(turns, "turn")}, from` : "";
  return [
    `${heading}${extent}: ${oneLine(prompt.trim().split("\n")[0] ?? "")}`,
    ...fileLines(files, direction, cwd, dry_run),
    ...linesByPath(left_alone, cwd, ({ reason }) => [dry_run ? "leave alone" : "left alone", `: ${reason}`]),
    ...failureLines(failed, cwd),
    ...notices,
  ];
}

const copyLines = ({ earlier, during }: ReversalReport["kept"], turn: string) => [
  earlier && `For copies from before ${turn}: pi2 recover ${earlier} -o FOLDER`,
  during && `For what you wrote during ${turn}: pi2 recover ${during} -o FOLDER`,
];

/** A system error ends in the call and the paths of a temporary file, which tell the user nothing. */
export const failureLines = (failed: ReversalReport["failed"], cwd?: string) =>
  linesByPath(failed, cwd, ({ reason }) => ["could not write", `: ${reason.replace(/, \w+ '.*$/s, "")}`]);
