// Undo and redo as transactions: the log says what is meant before any file is touched, and again once all is done.
import { messageOf } from "@pi2/agent-core/internal";
import { shortList } from "@pi2/ai/text";
import { SessionError } from "../format.ts";
import type { SessionJournal } from "../journal.ts";
import { randomId } from "../names.ts";
import type { GitSnapshots, RestoreFailure } from "../snapshots/git-snapshots.ts";
import { SnapshotGone } from "../snapshots/snapshot-store.ts";
import { keepVersions } from "./keep-versions.ts";
import { changedAfterSpan } from "./kills.ts";
import { orphansEnded } from "./orphans.ts";
import { type Plan, pathsOf, planRedo, planUndo, type UndoPlan } from "./plan.ts";
import { checkpointEntry, loggedPath, type UndoRecord } from "./records.ts";
import type { Reversal, RewindOptions, UndoOptions } from "./results.ts";
import { type LoggedTurn, lastTurn, lastUndo, unfinishedUndo } from "./turns.ts";

export type Outcome = Omit<Reversal, "history" | "prompt">;

const CUT_OFF = "That turn was cut off, so what changed between then and the next use of pi2 counts as part of it.";
const FINISHING = "This finishes an undo that was cut short.";

export async function undo(
  journal: SessionJournal,
  snapshots: GitSnapshots,
  {
    dryRun,
    choose,
    keepFiles,
    continues,
    ...asked
  }: UndoOptions & RewindOptions & Pick<UndoRecord, "span" | "continues">,
): Promise<Reversal | undefined> {
  const tree = await journal.tree();
  const unfinished = unfinishedUndo(tree);
  const { span } = unfinished ?? asked;
  const from = unfinished ? tree.find(unfinished.from) : tree.tip;
  const logged = lastTurn(tree, from, snapshots, span);
  if (!logged || !from) return undefined;
  const turn = { ...logged, after: logged.after ?? unfinished?.saved };
  const { prompt } = turn;

  let onlyWritten = unfinished?.onlyWritten;
  const makePlan = async () =>
    keepFiles && !unfinished
      ? withoutFiles()
      : planned(turn, async (before) => {
          const later = span && turn.cutOff ? await changedAfterSpan(tree, from, turn, snapshots) : [];
          return planUndo({ ...turn, before, foreign: [...turn.foreign, ...later] }, snapshots, onlyWritten);
        });
  let plan = await makePlan();
  if (!unfinished && !dryRun && choose && "target" in plan && plan.files.some(({ by }) => by === "other")) {
    const choice = await choose(plan.files);
    if (!choice) return undefined;
    onlyWritten = choice === "written" || undefined;
    // The question may have been open for long.
    plan = await makePlan();
  }
  const isGuess = turn.cutOff && !span && "target" in plan && plan.killedAt === undefined;
  const notices = [...(unfinished ? [FINISHING] : []), ...(isGuess ? [CUT_OFF] : [])];
  const withHistory = turn.ranCommands && !onlyWritten;
  if (dryRun) {
    const outcome = "target" in plan ? await preview(plan, snapshots, withHistory) : plan;
    return { history: tree.history(tree.tip), prompt, ...outcome, notices: [...notices, ...outcome.notices] };
  }

  const recovery = unfinished?.recovery ?? randomId();
  const keptAfter = "target" in plan && (await keepVersions(plan, recovery, turn, snapshots).catch(notBegun));
  let history = unfinished && tree.history(tree.tip);
  if (!history) {
    const files = "target" in plan ? plan : undefined;
    if (files && !turn.after && !span) {
      const logged = (paths: string[]) => paths.map((path) => loggedPath(snapshots, path));
      const [foreign, chmodded] = [logged(files.foreign), logged(files.chmodded)];
      journal.append(checkpointEntry({ event: "end", before: files.target, after: files.now, foreign, chmodded }));
    }
    const intent = files && { saved: files.now, pending: true, onlyWritten, recovery };
    const record: UndoRecord = { event: "undo", from: from.id, span, continues, logsReport: true, ...intent };
    history = journal.moveToNode(tree, turn.opener.parent, checkpointEntry(record));
    journal.sync();
  }

  const outcome = "target" in plan ? await carryOutUndo(plan, snapshots, withHistory) : plan;
  const { kept = {}, notices: edits = [] } = keptAfter ? keptAfter(pathsOf(outcome.files)) : {};
  if (unfinished && "target" in plan) outcome.files = [...plan.done, ...outcome.files];
  if (outcome.failed.length === 0 && (unfinished || "target" in plan)) {
    const finished = checkpointEntry({ event: "undone", from: from.id });
    try {
      // Not synced: if it is lost, the next undo only finds that nothing is left to do.
      journal.append(finished);
      history.push(finished);
    } catch (error) {
      outcome.failed.push({ path: journal.path, reason: messageOf(error) });
    }
  }
  if (outcome.failed.length === 0) journal.defer(checkpointEntry({ event: "reported", from: from.id }));
  return { history, prompt, ...outcome, kept, notices: [...notices, ...edits, ...outcome.notices] };
}

export async function redo(journal: SessionJournal, snapshots: GitSnapshots): Promise<Reversal | undefined> {
  const tree = await journal.tree();
  const undone = lastUndo(tree);
  if (!undone) return undefined;
  const from = tree.find(undone.from);
  const turn = lastTurn(tree, from, snapshots, undone.span);
  if (!turn) return undefined;

  const { saved } = undone;
  const plan = await planned(turn, async (before) =>
    saved ? planRedo({ ...turn, before }, saved, snapshots) : withoutFiles(),
  );
  let outcome: Outcome;
  if ("target" in plan) {
    // From here on the undo is unfinished again, so after a kill either command leads to a whole state.
    journal.append(checkpointEntry({ ...undone, pending: true }));
    journal.sync();
    outcome = outcomeOf(plan, snapshots, await restore(plan, snapshots, turn.ranCommands ? turn.before : undefined));
  } else outcome = plan;
  const history = outcome.failed.length > 0 ? tree.history(tree.tip) : journal.moveToNode(tree, from);
  journal.sync();
  return { history, prompt: turn.prompt, ...outcome };
}

const withoutFiles = (reason?: string): Outcome => ({
  files: [],
  leftAlone: [],
  failed: [],
  kept: {},
  notices: reason ? [`The files were left as they are: ${reason}.`] : [],
});

/** If the files can never be restored, the conversation still moves, and the user is told. */
export async function planned<Result>({ before, failure }: LoggedTurn, plan: (before: string) => Promise<Result>) {
  if (!before) return withoutFiles(failure);
  await orphansEnded();
  return plan(before).catch((error: unknown) =>
    error instanceof SnapshotGone ? withoutFiles(error.message) : notBegun(error),
  );
}

export function notBegun(error: unknown): never {
  // Checkpoints of a newer format are all there, for the pi2 that reads them.
  if (error instanceof SessionError) throw error;
  throw new Error(`Nothing was changed, since the files could not be saved first: ${messageOf(error)}.`, {
    cause: error,
  });
}

async function preview(plan: UndoPlan, snapshots: GitSnapshots, withHistory: boolean): Promise<Outcome> {
  const history = withHistory ? await restoreHistory(plan, snapshots, true) : undefined;
  return outcomeOf(plan, snapshots, history?.failures ?? [], history?.notices);
}

export async function carryOutUndo(plan: UndoPlan, snapshots: GitSnapshots, withHistory: boolean): Promise<Outcome> {
  const failures = await restore(plan, snapshots, withHistory ? plan.after : undefined);
  if (!withHistory) return outcomeOf(plan, snapshots, failures);
  const history = await restoreHistory(plan, snapshots, false).catch((error: unknown) => ({
    notices: [],
    failures: failedWith(error, [`${snapshots.root}/.git`]),
  }));
  return outcomeOf(plan, snapshots, [...failures, ...history.failures], history.notices);
}

async function restoreHistory(plan: UndoPlan, snapshots: GitSnapshots, dryRun: boolean) {
  const { histories, after, now, killedAt } = plan;
  const options = { dryRun, killedAt, files: pathsOf([...plan.files, ...plan.done]) };
  const store = await snapshots.store();
  const results = [];
  for (const before of histories) results.push(await store.restoreHistory({ before, after, now }, options));
  const failures = new Map(results.flatMap(({ failures }) => failures.map((one) => [one.path, one] as const)));
  return { notices: [...new Set(results.flatMap(({ notices }) => notices))], failures: [...failures.values()] };
}

async function restore({ target, files, done, moves, chmods, now }: Plan, snapshots: GitSnapshots, since?: string) {
  const paths = pathsOf(files);
  return (await snapshots.store())
    .restore(target, paths, { now, since, moves, chmods, settled: pathsOf(done) })
    .catch((error: unknown) => failedWith(error, paths.length > 0 ? paths : [snapshots.root ?? "/"]));
}

const failedWith = (error: unknown, paths: string[]): RestoreFailure[] =>
  paths.map((path) => ({ path, reason: messageOf(error), isObstacle: false }));

function outcomeOf(plan: Plan, snapshots: GitSnapshots, failures: RestoreFailure[], notices: string[] = []): Outcome {
  const { files, leftAlone, chmods } = plan;
  const missed = new Set(pathsOf(failures));
  const folders = chmods.filter((path) => !missed.has(path)).map((path) => loggedPath(snapshots, path) || ".");
  const those = (obstacles: boolean) =>
    failures.filter(({ isObstacle }) => isObstacle === obstacles).map(({ path, reason }) => ({ path, reason }));
  return {
    files: files.filter(({ path }) => !missed.has(path)),
    leftAlone: [...leftAlone, ...those(true)],
    failed: those(false),
    kept: {},
    notices:
      folders.length > 0 ? [`These folders get their permissions back: ${shortList(folders)}.`, ...notices] : notices,
  };
}
