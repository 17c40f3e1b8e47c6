import { type ExportFormat, redo, undo } from "@pi2/session";
import { asUsage, ProjectSessions } from "../project-sessions.ts";
import { type ReversalReport, reversalReport } from "../reversal-report.ts";
import type { Setup } from "../setup.ts";

export const listSessions = (setup: Setup) => new ProjectSessions(setup).store.list();

/** By day and model, over all projects. */
export const totalSpend = (setup: Setup) => new ProjectSessions(setup).store.spend();

/** Resolves to the path of the session that was removed. */
export async function removeSession(setup: Setup, reference: string): Promise<string> {
  const sessions = new ProjectSessions(setup);
  const path = await sessions.find(reference);
  await asUsage(() => sessions.store.remove(path));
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
  const sessions = new ProjectSessions(setup);
  const path = await sessions.find(reference);
  const { journal } = await asUsage(() => sessions.store.open(path, { ifBusy: "refuse" }));
  try {
    const reversal = await { undo, redo }[direction](journal, sessions.snapshotsOf(journal));
    journal.sync();
    return reversalReport(direction, reversal);
  } finally {
    journal.close();
  }
}
