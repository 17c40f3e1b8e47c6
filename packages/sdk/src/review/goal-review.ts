import { existsSync } from "node:fs";
import { shortList, UsageError } from "@pi2/ai/text";
import type { GoalReport, StoredGoal } from "@pi2/goal";
import { attemptRootOf, checkoutRootOf, objectionText, Repository, reportOf, reviewReasons } from "@pi2/goal/internal";
import type { BranchDiff } from "@pi2/session/internal";
import type { Redactor } from "@pi2/tools/internal";
import { goalsOf } from "../session/goals.ts";
import { commandEnvironment } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";
import { branchDiff, snapshotDiff } from "./diff.ts";
import { changedTestsAmong, reviewFiles } from "./files.ts";
import { checkoutSnapshots, isLive, loggedEnding, workIn } from "./stored-work.ts";
import type { RunReference, RunReview, RunState } from "./types.ts";

export interface GoalEnding {
  report: GoalReport;
  diff?: BranchDiff;
  /** A warning, if a message came too late. */
  unread?: string;
}

const NO_BASELINE = "It has no baseline yet, so the model has done nothing.";

export async function reviewGoal(setup: Setup, run: RunReference, redactor: Redactor): Promise<RunReview> {
  const goal = goalsOf(setup.places).withId(run.id);
  if (!goal) return reviewRemoved(setup, run);
  const { mergedInto, pullRequest, messages = [], spec } = goal.state;
  // Its run is live until --on-finish is over, which may ask for this.
  const isRunning = !goal.outcome && (run.state ? isLive(run) : await goal.store.isRunning(goal));
  const state = isRunning ? "running" : (goal.outcome ?? "interrupted");
  const ending = goal.outcome && goal.readEnding<GoalEnding>();
  const known = ending || (await endingSoFar(setup, goal, redactor));
  const waiting = await bestAttemptDiff(setup, goal, redactor);
  const review = accountOf({ ...known, ...(waiting && { diff: waiting.diff }) }, state);
  if (waiting) review.warnings.push(waiting.warning);
  if (!ending || waiting) review.changed_tests = changedTestsAmong(review.files);
  const branch = review.branch ? await branchNow(setup, goal, review.branch) : undefined;
  const isFinished = state === "done" || state === "review";
  const actions = [
    state === "review" && "accept",
    isFinished && branch?.exists && !mergedInto && "merge",
    state !== "done" && "resume",
    !mergedInto && "discard",
  ] as const;
  if (goal.state.rounds.length === 0 && !goal.state.remote)
    Object.assign(review, { warnings: [NO_BASELINE], next: "" });
  return {
    ...review,
    request: spec.goal,
    messages,
    warnings: [...review.warnings, ...(branch?.warnings ?? [])],
    merged_into: mergedInto ?? null,
    pull_request: pullRequest ?? null,
    actions: isRunning ? [] : actions.filter((action) => typeof action === "string"),
  };
}

/** While no attempt has been kept, the work is in their checkouts. */
async function bestAttemptDiff(setup: Setup, goal: StoredGoal, redactor: Redactor) {
  if (!goal.state.attempts?.isOpen) return undefined;
  const { number, start } = goal.state.attempts.best;
  const snapshots = () => checkoutSnapshots(setup, attemptRootOf(goal, number));
  const diff =
    existsSync(attemptRootOf(goal, number)) &&
    (await snapshotDiff(snapshots(), redactor, { before: start }).catch(() => undefined));
  return diff
    ? { diff, warning: `The changes shown are in the checkout of attempt ${number}, the best so far.` }
    : undefined;
}

/** An old goal, a discarded one, or one that has no baseline: at most its session has a report. */
async function reviewRemoved(setup: Setup, run: RunReference): Promise<RunReview> {
  const { id, title, state = "interrupted" } = run;
  const ending = isLive(run) ? undefined : ((await loggedEnding(run)) as GoalEnding | undefined);
  if (ending) {
    const review = accountOf(ending, run.state ?? ending.report.outcome);
    const isInPlace = !review.branch && review.files.length > 0 && state !== "discarded";
    return { ...review, next: "", actions: isInPlace ? ["discard"] : [] };
  }
  if (!title)
    throw new UsageError(`Nothing is kept of the goal ${id}: neither its records nor a session with its report.`);
  const bare = goalsOf(setup.places).create({ goal: title, until: ["false"] });
  const report = reportOf(
    { ...bare.state, id },
    { outcome: "aborted", reason: run.reason ?? "" },
    { changed: [], ignored: [] },
  );
  const isStarting = isLive(run) || state === "interrupted";
  return {
    ...accountOf({ report }, state),
    branch: run.branch ?? null,
    warnings: [isStarting ? NO_BASELINE : "Its records are no longer kept."],
    next: "",
    actions: state === "interrupted" ? ["discard"] : [],
  };
}

/** For a goal that runs or was killed, and for one of release 0.1, which kept no report. */
async function endingSoFar(setup: Setup, goal: StoredGoal, redactor: Redactor): Promise<GoalEnding> {
  const { state, outcome } = goal;
  const last = state.rounds.at(-1);
  const reason = outcome === "review" && last ? reviewReasons(last, state).map(({ reason }) => reason) : [];
  const report = reportOf(
    state,
    { outcome: outcome ?? "aborted", reason: reason.join(" ") },
    { changed: [], ignored: [] },
  );
  const before = state.snapshots.start;
  const inPlace = async () => {
    const found = await workIn(setup, state.session, { goalId: goal.id });
    return found && snapshotDiff(found.snapshots, redactor, { before, after: outcome && found.work.whole?.after });
  };
  const onBranch = async () => {
    const inCheckout =
      existsSync(checkoutRootOf(goal)) &&
      (await snapshotDiff(checkoutSnapshots(setup, checkoutRootOf(goal)), redactor, { before }).catch(() => undefined));
    return inCheckout || branchDiff(setup, redactor, goal);
  };
  return { report, diff: await (state.spec.branch === undefined ? inPlace() : onBranch()).catch(() => undefined) };
}

/** What the report itself tells. */
export function accountOf({ report, diff, unread }: GoalEnding, state: RunState = report.outcome): RunReview {
  const { id, outcome, proof, proved_by, changed_tests, summary, refused, kept, usage, cost_usd } = report;
  const wasAccepted = state === "done" && outcome === "review";
  return {
    id,
    kind: "goal",
    state,
    request: report.goal,
    messages: [],
    reason: wasAccepted ? `Accepted after review. ${report.reason}` : report.reason,
    rounds: report.rounds,
    checks: report.checks.flatMap(({ name, history, tries }) =>
      history.slice(-1).map(({ ok, passed, failed }) => ({ name, ok, passed, failed, ...(tries && { tries }) })),
    ),
    ...(report.attempts && { attempts: report.attempts }),
    proof,
    proved_by,
    changed_tests,
    summary,
    warnings: [...warningsOf(report, diff), ...(unread ? [unread] : [])],
    refused,
    // A branch has only what is committed.
    files: reviewFiles(diff, diff && report.branch ? [] : report.changed, changed_tests),
    branch: report.branch ?? null,
    kept,
    merged_into: null,
    pull_request: report.pull_request ?? null,
    usage,
    cost_usd,
    next: state === outcome || state === "interrupted" ? report.next : "",
    actions: [],
  };
}

function warningsOf(report: GoalReport, diff?: BranchDiff): string[] {
  const { objections, reviews = [], restored, set_aside, checks, branch, ignored, rounds } = report;
  const list = (label: string, names: readonly string[]) =>
    names.length > 0 ? `${label}: ${shortList([...new Set(names)])}.` : [];
  return [
    objections,
    reviews.flatMap(({ round, objections: given }) =>
      given
        .filter(({ problem }) => !objections.some((text) => text.endsWith(problem)))
        .map((one) => `Reviewer, on round ${round}: ${objectionText(one)}`),
    ),
    list(
      "The model changed protected files, which were put back",
      restored.map(({ path }) => path),
    ),
    list("New files alter how the tests run", set_aside),
    list(
      "Judged by exit code alone, with no test report that pi2 can read",
      checks.flatMap(({ name, exit_code_only }) => (exit_code_only ? name : [])),
    ),
    list("Git ignores these, or they are secret, so the branch lacks them", branch ? ignored : []),
    diff || rounds === 0 || (report.changed.length === 0 && report.reason) ? [] : "The diff is no longer kept.",
  ].flat();
}

async function branchNow(setup: Setup, { state }: StoredGoal, branch: string) {
  const repository = new Repository(setup.places.root, commandEnvironment(setup));
  const tip = await repository.tipOf(branch);
  const { outcome, mergedInto, remote } = state;
  const warnings = [
    !tip && !mergedInto && !remote && `The branch ${branch} is gone.`,
    tip &&
      outcome &&
      state.tip &&
      tip !== state.tip &&
      `The branch ${branch} has moved since the goal ended. The diff is of the goal's own work.`,
  ];
  return { exists: tip !== undefined, warnings: warnings.filter((warning) => typeof warning === "string") };
}
