// Each loads its code when it is first used. None may run while a turn does.

import type { Snapshots } from "@pi2/agent-core";
import type { SessionJournal } from "../journal.ts";
import type { DiffScope } from "./diff.ts";
import type { Diff, Reversal } from "./results.ts";

/** Takes back the files and conversation of the last turn. Undefined if there is none. */
export async function undo(journal: SessionJournal, snapshots: Snapshots): Promise<Reversal | undefined> {
  return (await import("./reversal.ts")).undo(journal, snapshots);
}

/** The same for all the turns of the last span that `markSpan` began. */
export async function undoSpan(journal: SessionJournal, snapshots: Snapshots): Promise<Reversal | undefined> {
  return (await import("./reversal.ts")).undo(journal, snapshots, true);
}

/** Brings back the turn that was last taken back. Undefined if there is none, or if anything was said since. */
export async function redo(journal: SessionJournal, snapshots: Snapshots): Promise<Reversal | undefined> {
  return (await import("./reversal.ts")).redo(journal, snapshots);
}

/** What differs now from before the session's first write, or what the last turn changed. */
export async function diff(journal: SessionJournal, snapshots: Snapshots, scope: DiffScope = "session"): Promise<Diff> {
  return (await import("./diff.ts")).diff(journal, snapshots, scope);
}
