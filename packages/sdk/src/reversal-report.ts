// Undo and redo as data, and in the words of every front end.
import { relative } from "node:path";
import type { Prompter } from "@pi2/agent-core";
import { textOf } from "@pi2/ai";
import type { Reversal, TurnFile, UndoOptions } from "@pi2/session";
import { foldedPaths } from "./file-lists.ts";
import { UsageError } from "./usage-error.ts";
import { oneLine } from "./wording.ts";

export interface ReversalReport extends Pick<Reversal, "files" | "failed" | "kept" | "notices"> {
  /** What the user had asked in that turn. */
  prompt: string;
  left_alone: Reversal["leftAlone"];
  /** Set if it only tells what would happen. */
  dry_run?: true;
}

type Direction = "undo" | "redo";

export function reversalReport(direction: Direction, reversal: Reversal | undefined, dryRun = false): ReversalReport {
  if (!reversal) throw new UsageError(`There is nothing to ${direction}.`);
  const { prompt, files, leftAlone, failed, kept, notices } = reversal;
  return {
    prompt: textOf(prompt),
    files,
    left_alone: leftAlone,
    failed,
    kept,
    notices,
    ...(dryRun && { dry_run: true }),
  };
}

/** The choices must stay in sight on a small screen. */
const MAX_ASKED = 8;
const CHOICES = { "Take back all of it": "all", "Take back only what file tools wrote": "written" } as const;

/** Asks a person about the files that may be their own work. Throws if they call the undo off. */
export function askAboutFiles(select: Required<Prompter>["select"], cwd: string): UndoOptions["choose"] {
  return async (files) => {
    const others = files.filter(({ by }) => by === "other");
    const lines = fileLines(others, "undo", cwd, true).map((line) => line.replace(BY_OTHER, ""));
    const more = `  and ${lines.length - MAX_ASKED} more, which --dry-run lists`;
    const shown = lines.length > MAX_ASKED + 1 ? [...lines.slice(0, MAX_ASKED), more] : lines;
    const question = ["These changed while a command ran, so they could be your own work. Undo would:", ...shown];
    const answer = await select(question.join("\n"), [...Object.keys(CHOICES), "Cancel"]);
    const choice = Object.entries(CHOICES).find(([label]) => label === answer)?.[1];
    if (!choice) throw new UsageError("Nothing was taken back.");
    return choice;
  };
}

const ACTIONS = {
  undo: { added: "remove", changed: "restore", deleted: "restore" },
  redo: { added: "create", changed: "change", deleted: "remove" },
};
const BY_OTHER = " (changed by a command or you)";

function shownPath(path: string, cwd?: string): string {
  const near = cwd === undefined ? path : relative(cwd, path) || ".";
  return oneLine(near.startsWith("../../") ? path : near, 4096);
}

/** A line for each file, or for a folder of many, with what `describe` says of it. */
export function linesByPath<Item extends { path: string }>(
  items: readonly Item[],
  cwd: string | undefined,
  describe: (item: Item) => [before: string, after?: string],
): string[] {
  const kinds = new Map<string, { words: ReturnType<typeof describe>; paths: string[] }>();
  for (const item of items) {
    const words = describe(item);
    const kind = kinds.get(words.join()) ?? { words, paths: [] };
    kinds.set(words.join(), kind);
    kind.paths.push(shownPath(item.path, cwd));
  }
  return [...kinds.values()]
    .flatMap(({ words, paths }) => foldedPaths(paths).map((name) => ({ name, words })))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, words: [before, after = ""] }) => `  ${before} ${name}${after}`);
}

function fileLines(
  files: readonly TurnFile[],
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
export const failureLines = (failed: Reversal["failed"], cwd?: string) =>
  linesByPath(failed, cwd, ({ reason }) => ["could not write", `: ${reason.replace(/, \w+ '.*$/s, "")}`]);
