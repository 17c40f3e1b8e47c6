// Undo for sessions that are not open. It needs no model and no key.
import type { Prompter } from "@pi2/agent-core";
import { UsageError } from "@pi2/ai/text";
import { type GitSnapshots, type RecoverOptions, redo, type SessionJournal, undo } from "@pi2/session";
import { undoSpan } from "@pi2/session/internal";
import { ProjectSessions } from "../session/project-sessions.ts";
import { askAboutFiles, type ReversalReport, reversalReport, withBranchNotice } from "../session/reversal-report.ts";
import type { Setup } from "../setup/setup.ts";

interface UndoRequest {
  dryRun?: boolean;
  /** Given if a person is there. */
  select?: Prompter["select"];
  /** Shows the report. If the process dies before this is done, the next undo repeats it and goes no further. */
  show?(report: ReversalReport): Promise<void>;
}

const optionsOf = ({ dryRun, select }: UndoRequest, { places }: Setup) => ({
  dryRun,
  choose: select && askAboutFiles(select, places.cwd),
});

async function shown(report: ReversalReport, { show }: UndoRequest): Promise<ReversalReport> {
  await show?.(report);
  return report;
}

export function undoTurn(setup: Setup, reference?: string, request: UndoRequest = {}): Promise<ReversalReport> {
  return inSession(setup, reference, async (journal, snapshots) => {
    const reversal = await undo(journal, snapshots, optionsOf(request, setup));
    const report = reversalReport("undo", reversal, request.dryRun);
    return shown(await withBranchNotice(report, setup.places, journal.path), request);
  });
}

export function redoTurn(setup: Setup, reference?: string): Promise<ReversalReport> {
  return inSession(setup, reference, async (journal, snapshots) =>
    reversalReport("redo", await redo(journal, snapshots)),
  );
}

/** Takes back the whole of the last goal. Commits that it made stay. */
export async function undoGoal(setup: Setup, request: UndoRequest = {}): Promise<ReversalReport> {
  const { spec, session } = (await import("../session/goals.ts")).findGoal(setup.places).state;
  if (spec.branch) throw new UsageError(`That goal changed no files here; its work is on the branch ${spec.branch}.`);
  if (!session) throw new UsageError("That goal ran without a session, so it has no checkpoints.");
  return inSession(setup, session, async (journal, snapshots) => {
    const reversal = await undoSpan(journal, snapshots, optionsOf(request, setup));
    const prompt = (await (await import("../setup/full-redactor.ts")).fullRedactor(setup)).redact(spec.goal);
    return shown({ ...reversalReport("undo", reversal, request.dryRun), prompt }, request);
  });
}

export async function listRecoveries(setup: Setup) {
  return (await Promise.all(storesOf(setup).map((store) => store.recoveries()))).flat();
}

export async function recoverFiles(setup: Setup, id: string, options: RecoverOptions) {
  for (const store of storesOf(setup)) {
    const recovered = await store.recover(id, options);
    if (recovered) return recovered;
  }
  throw new UsageError(`Undo has kept nothing as "${id}" in this project. pi2 recover lists what there is.`);
}

function storesOf(setup: Setup): GitSnapshots[] {
  const { root, formerRoot } = setup.places;
  const sessions = new ProjectSessions(setup);
  return [root, formerRoot ?? []].flat().map((project) => sessions.snapshotsOf({ id: "recover", project }));
}

async function inSession<Result>(
  setup: Setup,
  reference: string | undefined,
  work: (journal: SessionJournal, snapshots: GitSnapshots) => Promise<Result>,
) {
  const sessions = new ProjectSessions(setup);
  const { journal } = await sessions.store.open(await sessions.find(reference), { ifBusy: "refuse" });
  return work(journal, sessions.snapshotsOf(journal)).finally(() => journal.close());
}
