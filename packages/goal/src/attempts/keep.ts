// Makes one attempt's files and state the goal's own.
import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { shortList } from "@pi2/ai/text";
import { restoreBest } from "../best-round.ts";
import { listEmptyFolders } from "../checkout/listing.ts";
import { foldersOf, statOf, textOf } from "../disk.ts";
import { GoalError } from "../errors.ts";
import { diffOf } from "../guard/edits.ts";
import { workAmong } from "../guard/work.ts";
import { isPlanPath } from "../plan/plan-file.ts";
import { quoted } from "../verdict.ts";
import { changesSince } from "../workspace.ts";
import { type Attempt, attemptsFolderOf, copyGuard, type OpenedRun, replaceWork, workOf } from "./attempt.ts";
import { planCarryOver } from "./carry-over.ts";
import { betterRoundOf, hasPassed } from "./ranking.ts";

const MAX_DIFF_CHARS = 6000;
/** Git runs what a repository's own files name, so the model may write none of the user's. */
const IN_REPOSITORY = /(^|\/)\.git(\/|$)/i;

/** Has the user's versions of the files that the baseline's checks rewrote. */
export const rewrittenFolderOf = ({ goal }: OpenedRun) => join(attemptsFolderOf(goal), "rewritten");

/** Leaves its checkout as a goal that ended so would leave the user's files, but at its best round. */
export async function settle(attempt: Attempt): Promise<void> {
  const { goal, workspace, verifier, summary } = attempt;
  if (hasPassed(summary)) return;
  const { rounds, snapshots } = goal.state;
  const round = betterRoundOf(attempt);
  if (round && snapshots.best) {
    await restoreBest(workspace.agent.snapshots, snapshots.best);
    attempt.checked = undefined;
    const reviews = goal.state.reviews?.filter((review) => review.round <= round);
    goal.save({ rounds: rounds.slice(0, round + 1), reviews, advice: [] });
  }
  const last = goal.state.rounds.at(-1);
  last?.restored.push(...(await verifier.restoreUnjudged(last)));
  goal.save();
}

/** Resolves to the files that could not be carried over. The goal's state is changed, and not yet saved. */
export async function keep(lead: OpenedRun, attempt: Attempt): Promise<string[]> {
  const { goal, workspace, ports } = lead;
  const { root, agent, checkout } = workspace;
  const { number } = attempt.summary;
  const { paths, work } = await changesOf(attempt);
  const folder = attemptsFolderOf(goal);
  const base = checkout ? undefined : await startingVersions(lead, attempt, paths);
  const job = { paths, root, base, checkout: attempt.workspace.root, staging: join(folder, "kept"), env: ports.env };
  const snapshot = async () => (await agent.snapshots.take().catch(() => undefined))?.id;

  // Only now, so that what the user has changed meanwhile is not taken for the goal's work.
  const start = goal.state.snapshots.start ?? (await snapshot());
  goal.save({ snapshots: { start } });
  const { writes, apply } = await planCarryOver(job);
  // No commit can hold one.
  const emptyFolders = checkout ? [] : await listEmptyFolders(attempt.workspace.root, ports.env, { nested: true });
  let conflicts: string[] = [];
  const write = async () => {
    conflicts = apply().filter((path) => work.has(path));
    for (const path of emptyFolders) makeFolder(root, path);
  };
  await (agent.asTurn ? agent.asTurn(`Keep attempt ${number} at the goal: ${goal.spec.goal}`, writes, write) : write());

  copyGuard(attempt, goal, root);
  replaceWork(goal.state, workOf(attempt, root));
  const { rounds, monitor } = goal.state;
  const isAtBest = !hasPassed(attempt.summary) && rounds.length > 1 && monitor.best?.round === rounds.length - 1;
  goal.state.snapshots.best = isAtBest ? await snapshot() : monitor.best?.round ? undefined : start;
  const last = rounds.at(-1);
  if (last && conflicts.length > 0) {
    Object.assign(last, { passed: false, claim: undefined });
    last.objections.push(conflictText(conflicts, job));
  }
  for (const path of paths) if (!conflicts.includes(path)) rmSync(join(job.staging, path), { force: true });
  if (base) rmSync(base, { recursive: true, force: true });
  return conflicts;
}

/** Not through a link, nor in place of a file. */
function makeFolder(root: string, path: string): void {
  const isInTheWay = (folder: string) => statOf(join(root, folder))?.isDirectory() === false;
  if (!IN_REPOSITORY.test(path) && ![...foldersOf(path), path].some(isInTheWay))
    mkdirSync(join(root, path), { recursive: true });
}

/** All that a goal in these files would have left, but for caches, logs and output that git ignores. */
async function changesOf({ goal, workspace, ports, summary }: Attempt) {
  const changes = await changesSince(goal.state.snapshots.start, workspace, ports);
  if (!changes)
    throw new GoalError(
      `The checkpoint that attempt ${summary.number} began at is gone, so its changes are not known. Its files are in ${workspace.root}.`,
    );
  const work = new Set(workAmong(changes, workspace.root, goal.state.byproducts).map(({ path }) => path));
  const carried = changes.filter(({ path, isUntracked }) => !isUntracked || work.has(path) || isPlanPath(path));
  return { paths: carried.flatMap(({ path }) => (IN_REPOSITORY.test(path) ? [] : path)), work };
}

async function startingVersions(lead: OpenedRun, { goal, workspace }: Attempt, paths: string[]): Promise<string> {
  const folder = join(attemptsFolderOf(lead.goal), "base");
  const rewritten = new Set(lead.goal.state.attempts?.rewritten);
  rmSync(folder, { recursive: true, force: true });
  const others = paths.filter((path) => !rewritten.has(path)).map((path) => join(workspace.root, path));
  await workspace.agent.snapshots.extract(goal.state.snapshots.start ?? "", others, folder);
  if (existsSync(rewrittenFolderOf(lead)))
    cpSync(rewrittenFolderOf(lead), folder, { recursive: true, verbatimSymlinks: true });
  return folder;
}

/** For the user, and for the model that goes on. */
function conflictText(paths: string[], { base = "", staging }: { base?: string; staging: string }): string {
  const textAt = (file: string) => (statOf(file)?.isFile() ? textOf(file) : "");
  const edits = paths.map((path) => ({ path, before: textAt(join(base, path)), after: textAt(join(staging, path)) }));
  const diff = diffOf(edits, staging).slice(0, MAX_DIFF_CHARS).toWellFormed().trim();
  return `These files were changed by the user too, and are as the user left them: ${shortList(paths)}. The attempt's versions are in ${staging}. Its changes, below, are still to be made, without undoing the user's.${quoted(diff)}`;
}
