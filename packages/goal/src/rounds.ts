// No I/O, like the scheduler and the monitor: the same code runs a goal locally and inside a durable workflow.

import { listed } from "@pi2/ai/text";
import type { Baseline, Verification } from "./checks/result.ts";
import { maskedWords, roundMessage } from "./commit-message.ts";
import { observe, remedyFor } from "./monitor.ts";
import type { Ending } from "./report.ts";
import { mayGoBackToWorker, needsReviewer, type StoredReview, verdictText } from "./reviewer/reviews.ts";
import type { GoalState } from "./state.ts";
import type { Status } from "./status.ts";
import { triedIn } from "./tried.ts";
import { reviewReasons } from "./verdict.ts";

const EXCERPT_LINES = 4;

/** The result of a round's work, before its checks. */
export interface RoundWork {
  /** The model cannot go on. */
  stop?: Ending;
  /** A turn of real work came to its end, or a task was merged. */
  finished: boolean;
  /** The turn had no tool call. */
  onlyAnswered?: boolean;
  /** What the model did and said, in brief. */
  account?: string;
  /** Locked files that were put back before the checks. */
  restored: Verification["restored"];
}

/** The I/O that the rounds of a goal need. */
export interface RoundPorts {
  goal: { readonly state: GoalState; save(change?: Partial<GoalState>): void };
  status: Status;
  signal: Pick<AbortSignal, "aborted" | "throwIfAborted">;
  work(): Promise<RoundWork>;
  /** With `examine`, a pass may end the goal. */
  verify(examine: boolean): Promise<Verification>;
  /** Has the last round's work reviewed. Left out if there is no reviewer. */
  review?(): Promise<StoredReview>;
  /** Takes a snapshot of the files if it can, and resolves to its id. */
  snapshot(): Promise<string | undefined>;
  /** Gets each round that is worth keeping. */
  commit?(message: string): Promise<unknown>;
  mask?(text: string): string;
  /** Whether a message from the user waits for the model. */
  hasMessages?(): boolean;
  canEscalate(): boolean;
  /** For an agent that outlasts a round. Any other finds its model from the state. */
  escalate?(): void;
}

export async function runRounds(ports: RoundPorts): Promise<Ending> {
  const { goal, status, signal } = ports;
  const { state } = goal;
  const greenAtStart = state.rounds[0]?.passed;
  const mustAnswer = () => ports.hasMessages?.() && state.rounds.length <= state.spec.maxRounds;
  const judged = state.judgeAgain && (await judgeAgain(ports));
  if (judged && !mustAnswer()) return judged;

  let previous: Verification | undefined;
  while (state.rounds.length <= state.spec.maxRounds) {
    if (state.judgeAgain) goal.save({ judgeAgain: undefined });
    status.round = state.rounds.length;
    status.say(`Round ${status.round} of ${state.spec.maxRounds}.`);
    const { stop, restored, finished, onlyAnswered, account } = await ports.work();
    signal.throwIfAborted();
    // Checks that passed all along do not make up for work that was never finished.
    const examine = stop?.outcome !== "blocked" && (finished || !greenAtStart);
    // A mere answer to a question changes no verdict. A check that failed only in a fresh sandbox may be flaky.
    const standing = examine && onlyAnswered && previous?.claim && !previous.claim.freshFailure ? previous : undefined;
    const checked: Verification = standing ? { ...standing, restored: [] } : await ports.verify(examine);
    previous = checked;
    signal.throwIfAborted();
    const verification = { ...checked, restored: [...restored, ...checked.restored] };

    const isClaim = verification.passed && examine && !(verification.unchanged && greenAtStart);
    // A turn that was cut short is no round, so a resume does it again.
    if (stop && stop.outcome !== "blocked" && !isClaim && verification.restored.length === 0) return stop;
    await recordRound(ports, verification, isClaim ? undefined : (account ?? ""));
    // The user's message may change the work, so there is nothing to conclude or to review yet.
    if (isClaim && !stop && mustAnswer()) continue;
    const ending = isClaim ? ((await conclude(ports, verification)) ?? stop) : (stop ?? applyRemedy(ports));
    if (ending && (stop || !mustAnswer())) return ending;
  }
  return { outcome: "limit", reason: "No rounds are left." };
}

/** Ends a goal whose checks pass, unless there is something to ask the model first. */
async function conclude(ports: RoundPorts, verification: Verification): Promise<Ending | undefined> {
  const { goal, status } = ports;
  const { asked, rounds, spec } = goal.state;
  const doubts = reviewReasons(verification, goal.state);
  if (doubts.length === 0) {
    const review = needsReviewer(verification, goal.state) && ports.review;
    return review ? askReviewer(ports, review) : { outcome: "done", reason: "All checks pass." };
  }
  const open = doubts.filter(({ kind, question }) => question && !asked.includes(kind));
  if (open.length === 0 || rounds.length > spec.maxRounds)
    return { outcome: "review", reason: doubts.map(({ reason }) => reason).join(" ") };
  for (const { reason } of open) status.say(`${reason} Asking the model.`);
  goal.save({ asked: [...asked, ...open.map(({ kind }) => kind)] });
  return undefined;
}

/** For work that nothing else keeps from being done. So the reviewer can stop a goal, and never pass one. */
async function askReviewer(ports: RoundPorts, ask: () => Promise<StoredReview>): Promise<Ending | undefined> {
  const { goal, status, signal } = ports;
  const { state } = goal;
  // Until the worker has another round, a resume comes back here.
  goal.save({ judgeAgain: true });
  status.say("A reviewer reads the diff.");
  const review = await ask();
  signal.throwIfAborted();
  const others = (state.reviews ?? []).filter(({ round }) => round !== review.round);
  goal.save({ reviews: [...others, review] });
  const said = verdictText(review);
  if (review.verdict === "approved") return { outcome: "done", reason: `All checks pass. ${said}` };
  if (review.verdict === "none" || !mayGoBackToWorker(state) || state.rounds.length > state.spec.maxRounds)
    return { outcome: "review", reason: `All checks pass. ${said}` };
  status.say(`${said} Asking the model.`);
  return undefined;
}

/** The last round's work may be done under the new rules, and then the model need not work again. */
async function judgeAgain(ports: RoundPorts): Promise<Ending | undefined> {
  const { state } = ports.goal;
  ports.status.say("Judging the last round again.");
  const verification = await ports.verify(true);
  ports.signal.throwIfAborted();
  const last = state.rounds.pop();
  await recordRound(ports, { ...verification, restored: [...(last?.restored ?? []), ...verification.restored] });
  return verification.passed ? conclude(ports, verification) : undefined;
}

function applyRemedy(ports: RoundPorts): Ending | undefined {
  const { goal, status } = ports;
  const { monitor, spec, advice, escalations, rounds } = goal.state;
  const remedy = remedyFor(monitor, spec.patience, ports.canEscalate());
  if (remedy === "stop") {
    const best = monitor.best?.round ? `round ${monitor.best.round}` : "the baseline";
    const reason = rounds.at(-1)?.unchanged
      ? "The model changed no file."
      : `No progress, even with a new plan. The best was ${best}.`;
    return { outcome: "stuck", reason };
  }
  if (remedy === "escalate") {
    ports.escalate?.();
    goal.save({ monitor: { ...monitor, stale: 0 }, escalations: escalations + 1 });
  } else if (remedy === "replan") {
    const how = spec.freshStart === false ? "" : ", in a clean context";
    status.say(
      `No progress in ${spec.patience} ${spec.patience === 1 ? "round" : "rounds"}. Asking for a new plan${how}.`,
    );
    goal.save({ monitor: { ...monitor, stale: 0, replanned: true }, advice: [...advice, "replan"] });
  }
  return undefined;
}

/** Records the checks before any work, and says what the user should know now. */
export async function recordBaseline(ports: RoundPorts, { notes, ...verification }: Baseline): Promise<void> {
  const { goal, status } = ports;
  await recordRound(ports, verification);
  goal.save({ snapshots: { ...goal.state.snapshots, start: goal.state.snapshots.best } });

  for (const note of notes) status.say(note);
  for (const { name, ok, passed, failed, excerpt } of verification.checks) {
    // A mistyped check looks like this, and is better seen now than after the rounds that it would cost.
    if (!ok && passed + failed <= 1 && excerpt)
      status.say(`\`${name}\` says: ${excerpt.trim().split("\n").slice(0, EXCERPT_LINES).join("\n  ")}`);
  }
  if (verification.passed && !goal.state.spec.keepGreen)
    status.say(
      "The checks already pass, so a new test must prove the work. For a refactor or docs, give --keep-green.",
    );
}

/** Records a round's checks, and keeps its files if it is the best so far. One that has failed has an `account`. */
async function recordRound(ports: RoundPorts, verification: Verification, account?: string): Promise<void> {
  const { goal, status } = ports;
  const { state } = goal;
  const round = state.rounds.length;
  const { checks, restored, setAside, objections, passed, unchanged } = verification;
  const { monitor, progress, trend } = observe(state.monitor, {
    round,
    checks,
    accepted: passed && verification.claim !== undefined,
    verifiedTasks: state.verified.length,
  });
  const best = trend === "better" ? await ports.snapshot() : state.snapshots.best;
  if (round > 0 && !(unchanged && passed) && (passed || trend === "better" || (progress && trend === "same")))
    await ports.commit?.(roundMessage(maskedWords(state, ports.mask), verification));
  const isWorse = round > 0 && trend === "worse" && !passed;
  const earlier = state.rounds.map((old) => ({
    ...old,
    checks: old.checks.map((check) => ({ ...check, excerpt: "" })),
    claim: undefined,
  }));
  goal.save({
    rounds: [...earlier, verification],
    monitor,
    tried: account === undefined ? state.tried : triedIn(state, account, verification),
    snapshots: { ...state.snapshots, best },
    advice: isWorse && best ? ["regressed"] : [],
  });

  if (restored.length > 0) status.say(`Put back protected files: ${listed(restored.map(({ path }) => path))}`);
  if (setAside.length > 0)
    status.say(`These new files alter how tests run, so a pass must hold without them: ${listed(setAside)}`);
  for (const objection of objections) status.say(objection);
  const note = isWorse ? `, worse than round ${monitor.best?.round}` : unchanged ? ", and no file has changed" : "";
  const count = `${checks.filter(({ ok }) => ok).length} of ${checks.length}`;
  status.say(`${round ? `Round ${round}` : "Baseline"}: ${count} checks pass${note}.`);
}
