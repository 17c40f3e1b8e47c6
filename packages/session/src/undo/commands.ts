// Each loads its code when it is first used. None may run while a turn does.
import type { SessionJournal } from "../journal.ts";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import type { DiffScope } from "./diff.ts";
import type { Diff, Reversal, Rewind, RewindOptions, UndoOptions } from "./results.ts";

/**
 * Takes back the files and conversation of the last turn, or else finishes an undo that was cut short. Undefined if
 * there is neither, or if `choose` called it off. Show the result before you use or close the journal: until then, the
 * undo counts as cut short if the process dies.
 */
export async function undo(
  journal: SessionJournal,
  snapshots: GitSnapshots,
  options: UndoOptions = {},
): Promise<Reversal | undefined> {
  return (await import("./reversal.ts")).undo(journal, snapshots, options);
}

/** The same for all the turns of the last span that `markSpan` began. */
export async function undoSpan(
  journal: SessionJournal,
  snapshots: GitSnapshots,
  options: UndoOptions = {},
): Promise<Reversal | undefined> {
  return (await import("./reversal.ts")).undo(journal, snapshots, { ...options, span: true });
}

/**
 * Takes back the turn `point` of the current branch and all after it, as so many undos would. Undefined if `choose`
 * called it off.
 */
export async function rewind(
  journal: SessionJournal,
  snapshots: GitSnapshots,
  point: string,
  options: RewindOptions = {},
): Promise<Rewind | undefined> {
  return (await import("./rewind.ts")).rewind(journal, snapshots, point, options);
}

/** Brings back what the last undo or rewind took. Undefined if there is none, or if anything was said since. */
export async function redo(journal: SessionJournal, snapshots: GitSnapshots): Promise<Reversal | undefined> {
  return (await import("./rewind.ts")).redoAll(journal, snapshots);
}

/** What differs now from before the session's first write, or what the last turn changed. */
export async function diff(
  journal: SessionJournal,
  snapshots: GitSnapshots,
  scope: DiffScope = "session",
): Promise<Diff> {
  return (await import("./diff.ts")).diff(journal, snapshots, scope);
}
