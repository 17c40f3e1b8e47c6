import type { Snapshots } from "@pi2/agent-core";
import { type ExportFormat, redo, type SessionJournal, undo } from "@pi2/session";
import { undoSpan } from "@pi2/session/internal";
import { asUsage, ProjectSessions } from "../project-sessions.ts";
import { type ReversalReport, reversalReport } from "../reversal-report.ts";
import type { Setup } from "../setup.ts";
import { forgetSession } from "../traces/forget.ts";
import { UsageError } from "../usage-error.ts";

export const listSessions = (setup: Setup) => new ProjectSessions(setup).store.list();

/** By day and model, over all projects. */
export const totalSpend = (setup: Setup) => new ProjectSessions(setup).store.spend();

/** Resolves to the path of the session that was removed. */
export async function removeSession(setup: Setup, reference: string): Promise<string> {
  const sessions = new ProjectSessions(setup);
  const path = await sessions.find(reference);
  await asUsage(() => sessions.store.remove(path));
  await forgetSession(setup, path);
  return path;
}

/** Without a reference, the latest session. */
export async function exportSession(
  setup: Setup,
  reference: string | undefined,
  format: ExportFormat,
  write: (text: string) => unknown,
): Promise<void> {
  const sessions = new ProjectSessions(setup);
  const path = await sessions.find(reference);
  await asUsage(() => sessions.store.export(path, format, write));
}

/** Undoes or redoes a turn of a session that is not open. It needs no model and no key. */
export async function reverseTurn(
  setup: Setup,
  direction: "undo" | "redo",
  reference?: string,
): Promise<ReversalReport> {
  return inSession(setup, reference, async (journal, snapshots) =>
    reversalReport(direction, await { undo, redo }[direction](journal, snapshots)),
  );
}

/** Takes back the whole of the last goal. Commits that it made stay. */
export async function undoGoal(setup: Setup): Promise<ReversalReport> {
  const { spec, session } = (await import("../goal/store.ts")).findGoal(setup.places).state;
  if (spec.branch) throw new UsageError(`That goal changed no files here; its work is on the branch ${spec.branch}.`);
  if (!session) throw new UsageError("That goal ran without a session, so it has no checkpoints.");
  return inSession(setup, session, async (journal, snapshots) => ({
    ...reversalReport("undo", await undoSpan(journal, snapshots)),
    prompt: spec.goal,
  }));
}

async function inSession<Result>(
  setup: Setup,
  reference: string | undefined,
  work: (journal: SessionJournal, snapshots: Snapshots) => Promise<Result>,
) {
  const sessions = new ProjectSessions(setup);
  const path = await sessions.find(reference);
  const { journal } = await asUsage(() => sessions.store.open(path, { ifBusy: "refuse" }));
  return asUsage(() => work(journal, sessions.snapshotsOf(journal))).finally(() => journal.close());
}
