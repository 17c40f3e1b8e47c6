import { join } from "node:path";
import type { Hooks } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { listed } from "@pi2/ai/text";
import type { Restored, Verification } from "./checks/result.ts";
import { runCheck } from "./checks/run-check.ts";
import { maskedWords, roundMessage } from "./commit-message.ts";
import { requireSpace } from "./disk-space.ts";
import { Repository } from "./git/repository.ts";
import type { Verifier } from "./guard/verifier.ts";
import { LeadFiles } from "./lead-files.ts";
import { leadTurn } from "./lead-turn.ts";
import { tellWorker } from "./messages.ts";
import { type ParallelPorts, parallelRound } from "./parallel-round.ts";
import { readPlan } from "./plan/plan-file.ts";
import type { GoalPorts } from "./ports.ts";
import { reviewWork } from "./reviewer/review-work.ts";
import { objectionText, type StoredReview } from "./reviewer/reviews.ts";
import type { RoundPorts, RoundWork } from "./rounds.ts";
import type { Status } from "./status.ts";
import type { StoredGoal } from "./stored-goal.ts";
import { dropWork } from "./tasks/kept-work.ts";
import { runPlan } from "./tasks/run-plan.ts";
import { needsOwnTests } from "./verdict.ts";
import type { Workspace } from "./workspace.ts";

/** What the steps of a goal on this machine work with. */
export interface LocalRun {
  goal: StoredGoal;
  workspace: Workspace;
  verifier: Verifier;
  status: Status;
  /** `hooks` makes those that every turn needs. */
  ports: GoalPorts & { signal: AbortSignal; hooks(): Hooks[] };
}

export function localRoundPorts(run: LocalRun): RoundPorts {
  const { goal, workspace, verifier, status, ports } = run;
  const { agent, root, cwd, checkout, branchGuard } = workspace;
  const { signal } = ports;
  const hasMessages = () => agent.hasMessages?.() ?? false;
  const parallel: ParallelPorts = {
    goal,
    signal,
    hasMessages,
    plan: () => readPlan(cwd),
    leadTurn(planning) {
      const hooks = [...ports.hooks(), ...[branchGuard, leadFilesOf(run)].flatMap((part) => part?.hooks() ?? [])];
      return leadTurn(goal.state, agent, { root, verifier, planning, plan: readPlan(cwd), signal, hooks });
    },
    runTasks: () => runTasks(run),
  };
  return {
    goal,
    status,
    signal,
    work: () => (goal.spec.parallel ? parallelRound(parallel) : sequentialRound(run, parallel)),
    verify: (examine) => verify(run, examine),
    review: agent.openReviewer && (() => review(run)),
    snapshot: async () => (await agent.snapshots.take().catch(() => undefined))?.id,
    mask: ports.mask,
    commit: async (message) => checkout && commit(run, message),
    hasMessages,
    canEscalate: () => agent.canEscalate?.() ?? false,
    escalate: () => agent.escalate?.(),
  };
}

async function verify(run: LocalRun, examine: boolean): Promise<Verification> {
  const { state } = run.goal;
  state.tries = (state.tries ?? state.rounds.length - 1) + 1;
  const check = () => run.verifier.verify(run.ports.signal, { examine });
  const verification = await (leadFilesOf(run)?.whileChecked(check) ?? check());
  if (!verification.passed) requireSpace(run.workspace.root);
  // Tasks may have committed the edits that were put back.
  if (run.goal.spec.parallel && verification.restored.length > 0)
    await commitWork(run, verification.restored, verification);
  return verification;
}

async function review({ goal, workspace: { root, agent }, verifier, status, ports }: LocalRun): Promise<StoredReview> {
  const given = await reviewWork(goal.state, { root, agent, verifier, signal: ports.signal, hooks: ports.hooks() });
  for (const objection of given.objections) status.say(`Reviewer: ${objectionText(objection)}`);
  return given;
}

async function sequentialRound(run: LocalRun, { plan, leadTurn }: ParallelPorts): Promise<RoundWork> {
  const open = plan()?.tasks.flatMap(({ id, done }) => (done ? [] : id)) ?? [];
  const turn = await leadTurn(false);
  if (!turn.stop) await verifyTicked(open, run);
  return turn;
}

/** A task that the model has ticked since it was `open` counts as progress only once its `verify:` passes. */
async function verifyTicked(open: string[], { goal, workspace: { cwd, agent }, ports: { signal } }: LocalRun) {
  const { verified, spec } = goal.state;
  for (const { id, done, verify } of readPlan(cwd)?.tasks ?? []) {
    const newlyTicked = done && open.includes(id) && !verified.includes(id);
    if (!newlyTicked || !verify || signal.aborted || (await agent.whyRefused?.(verify, signal))) continue;
    const { ok } = await runCheck(verify, { exec: agent.exec, timeoutSeconds: spec.checkTimeoutSeconds, signal });
    if (ok) verified.push(id);
  }
}

const leadFilesOf = ({ goal, workspace: { root, checkout }, ports }: LocalRun) =>
  goal.spec.parallel && !checkout ? new LeadFiles(goal, new Repository(root, ports.env)) : undefined;

const commitWork = (run: LocalRun, restored: Restored[], verification?: Verification) =>
  commit(run, roundMessage(maskedWords(run.goal.state, run.ports.mask), verification), restored);

async function commit(run: LocalRun, text: string, restored: Restored[] = []): Promise<void> {
  const { workspace, ports, status } = run;
  const { checkout, branchGuard } = workspace;
  const message = ports.mask?.(text) ?? text;
  await branchGuard?.require();
  // If the user has the branch checked out, the work goes on, and is kept on another at the end.
  if (checkout) await checkout.commit(message).catch((error: unknown) => status.say(messageOf(error)));
  const left = await leadFilesOf(run)?.commit(
    message,
    restored.map(({ path }) => path),
  );
  if (left?.length) status.say(`Not committed, since they changed outside the goal: ${listed(left)}`);
}

async function runTasks(run: LocalRun): ReturnType<ParallelPorts["runTasks"]> {
  const { goal, workspace, verifier, status, ports } = run;
  const { spec, kept } = goal.state;
  const { root, cwd, checkout, branchGuard } = workspace;
  await branchGuard?.require();
  // Workers start from a commit, and no change to a locked file may get into one.
  const restored = await verifier.in().restore();
  await commitWork(run, restored);
  const done = await runPlan({
    root,
    cwd,
    goal: spec.goal,
    workers: spec.workers,
    setup: spec.setup,
    checks: spec.until,
    variables: checkout?.provision.env,
    start: goal.state.origin.commit,
    needsProof: needsOwnTests(goal.state),
    record: goal.state,
    env: ports.env,
    openAgent: ports.openAgent,
    hooks: () => [...ports.hooks(), tellWorker(goal.state, workspace.agent, ports.mask)],
    signal: ports.signal,
    folder: join(goal.store.checkoutsOf(goal), "tasks"),
    timeoutSeconds: spec.checkTimeoutSeconds,
    guard: (taskRoot) => verifier.inNewCheckout(taskRoot),
    requireBranch: branchGuard?.require,
    onStatus(workers) {
      status.workers = workers;
      status.say();
    },
  });
  if (done.merged.length > 0) await checkout?.publish().catch((error: unknown) => status.say(messageOf(error)));
  // What a checkout kept before this resume has been carried over to the user's repository.
  const carried = checkout && kept.length > 0 ? (readPlan(cwd)?.tasks ?? []) : [];
  for (const task of carried.filter(({ id }) => done.merged.includes(id))) {
    const branch = await dropWork(new Repository(goal.store.root, ports.env), task);
    if (branch) done.dropped.push(branch);
  }
  const left = kept.filter((name) => !done.dropped.includes(name));
  goal.state.kept = [...new Set([...left, ...done.kept.map(({ branch }) => branch)])];
  return { ...done, restored: [...restored, ...done.restored] };
}
