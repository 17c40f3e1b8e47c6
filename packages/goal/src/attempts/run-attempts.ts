import { join } from "node:path";
import { listed } from "@pi2/ai/text";
import { maskedWords, roundMessage } from "../commit-message.ts";
import { removeFolder } from "../disk.ts";
import type { Verifier } from "../guard/verifier.ts";
import { type LocalRun, localRoundPorts } from "../local-rounds.ts";
import { planReader } from "../plan/plan-file.ts";
import { abortOf, type Ending } from "../report.ts";
import { installedRecordOf, openVerifier, prepare, startingFiles } from "../start.ts";
import { newState } from "../state.ts";
import {
  type Attempt,
  attemptCheckoutsOf,
  attemptsFolderOf,
  copyInstalledRecord,
  type OpenedRun,
  replaceWork,
  workIn,
} from "./attempt.ts";
import { AttemptSet, remainingAttempts } from "./attempt-set.ts";
import { confirm } from "./confirm.ts";
import { keep, settle } from "./keep.ts";
import { bestOf, hasPassed } from "./ranking.ts";

/** With a verifier and no ending, the goal goes on in its own files. Without a verifier, those are as they were. */
type Attempted = { ending: Ending; verifier?: Verifier } | { ending?: undefined; verifier: Verifier };

/** Runs the goal's attempts, or goes on with them, and makes the best one's work the goal's. */
export async function runAttempts(opened: OpenedRun): Promise<Attempted> {
  const { goal, workspace, status, ports } = opened;
  const earlier = remainingAttempts(goal).length > 0 ? goal.state.attempts : undefined;
  if (!earlier && goal.state.attempts?.isOpen) status.say("The attempts' checkouts were deleted, so they start again.");
  if (!earlier) await startOver(opened);
  const lead = { ...opened, verifier: await prepare(opened) };
  const set = new AttemptSet(lead);
  let best: Attempt;
  let conflicts: string[];
  try {
    if (earlier) await workspace.checkout?.ignoreLeftovers();
    await (earlier ? set.reopen(earlier.summaries) : set.begin());
    const chosen = set.attempts.find(({ summary }) => summary.kept);
    if (!chosen) await set.run();
    const working = set.winner ? [set.winner] : await withWork(set.attempts);
    const stop = ports.signal.aborted && !set.winner && !chosen ? abortOf(ports.signal) : undefined;
    if (stop?.outcome === "aborted" && working.length > 0)
      return { ending: { ...stop, reason: `${stop.reason} The attempts wait in their checkouts, and none was kept.` } };

    best = chosen ?? set.winner ?? bestOf(set.attempts, (attempt) => working.includes(attempt));
    await workspace.branchGuard?.require();
    best.summary.kept ||= working.includes(best);
    if (best.summary.kept) await settle(best);
    set.follow(best);
    goal.save();
    conflicts = best.summary.kept ? await keep(lead, best) : [];
    const { attempts } = goal.state;
    // A resume must not lose a pass to a kill, nor take it on trust.
    const judgeAgain = (best.summary.kept && hasPassed(best.summary) && conflicts.length === 0) || undefined;
    goal.save({ attempts: attempts && { ...attempts, isOpen: false }, judgeAgain });
  } finally {
    await set.close({ remove: !goal.state.attempts?.isOpen });
  }
  const plan = planReader(workspace.cwd);
  status.tasks = () => plan()?.tasks;
  return best.summary.kept
    ? conclude({ ...opened, verifier: await openVerifier(opened) }, best, conflicts)
    : endOf(opened, best, "No attempt has changed a file.");
}

/** Until an attempt has made something, there is nothing to go on from, and the files may have changed. */
async function startOver({ goal }: OpenedRun): Promise<void> {
  replaceWork(goal.state, workIn(newState(goal.state)));
  Object.assign(goal.state, { attempts: undefined, snapshots: {}, tries: undefined });
  const folders = [attemptCheckoutsOf(goal), attemptsFolderOf(goal), join(goal.folder, "guard")];
  for (const path of [...folders, installedRecordOf(goal)]) await removeFolder(path);
}

/** Also those whose changes cannot be told, which must not be thrown away. */
async function withWork(attempts: Attempt[]): Promise<Attempt[]> {
  const changes = await Promise.all(attempts.map((attempt) => startingFiles(attempt).changes()));
  return attempts.filter((_, index) => changes[index]?.length !== 0);
}

/** A goal that ran out of time has ended so, whatever its best attempt had come to before. */
function endOf({ ports: { signal } }: OpenedRun, { summary }: Attempt, note: string): { ending: Ending } {
  const { state, reason } = summary;
  const isCut = state === "running" || (signal.aborted && !hasPassed(summary));
  const ending = isCut ? abortOf(signal) : { outcome: state, reason };
  return { ending: { ...ending, reason: [ending.reason, note].join(ending.reason.includes("\n") ? "\n" : " ") } };
}

/** Judges the kept work where it now is, and commits it if the goal has a branch. */
async function conclude(lead: LocalRun, best: Attempt, conflicts: string[]): Promise<Attempted> {
  const { goal, workspace, verifier, status, ports } = lead;
  const { state } = goal;
  const { number, model } = best.summary;
  const last = state.rounds.at(-1);
  const passed = hasPassed(best.summary);
  const where = workspace.checkout ? "on the branch" : "in your files";
  status.say(`The work of attempt ${number} is now ${where}.`);

  const isTrusted = passed && conflicts.length === 0;
  const checks = passed ? await confirm(lead) : [];
  const failing = checks.flatMap(({ name, ok }) => (ok ? [] : name));
  if (last && failing.length > 0) Object.assign(last, { checks, passed: false, claim: undefined });
  if (last && (last.passed || state.monitor.best?.round === state.rounds.length - 1) && state.rounds.length > 1)
    await localRoundPorts(lead).commit?.(roundMessage(maskedWords(state, ports.mask), last));
  goal.save({ judgeAgain: undefined });

  const hasRounds = state.rounds.length <= state.spec.maxRounds;
  const isUnread = (text: string) => !best.goal.state.messages?.includes(text);
  const hasMessages = hasRounds && (workspace.agent.hasMessages?.() || state.messages?.some(isUnread));
  const holds = isTrusted && failing.length === 0 && !hasMessages;
  const note = passed ? `Attempt ${number} was kept.` : `Attempt ${number} did best, and was kept.`;
  if (holds && best.summary.state === "done") return { ...endOf(lead, best, note), verifier };

  copyInstalledRecord(best.goal, goal);
  await verifier.recordInstalledAnew(new AbortController().signal);
  if (holds || !passed) return { ...endOf(lead, best, note), verifier };
  const why =
    conflicts.length > 0
      ? `Attempt ${number} passed, but you have changed the same lines of ${listed(conflicts)}.`
      : failing.length > 0
        ? `Attempt ${number} passed in its checkout, but ${where} this fails: ${listed(failing)}.`
        : `Attempt ${number} passed before it had read your message.`;
  if (!hasRounds) return { ending: { outcome: "limit", reason: `${why} No rounds are left.` }, verifier };
  status.say(`${why} The goal goes on from there.`);
  if (model) workspace.agent.useModel?.(model);
  for (let done = 0; done < state.escalations; done++) workspace.agent.escalate?.();
  return { verifier };
}
