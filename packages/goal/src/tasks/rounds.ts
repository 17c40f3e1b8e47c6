import type { Hooks } from "@pi2/agent-core";
import { shortList } from "@pi2/ai/text";
import { runCheck } from "../checks/run-check.ts";
import { goalTurn, type TurnRecord } from "../goal-turn.ts";
import type { CheckoutGuard } from "../guard/verifier.ts";
import type { Task } from "../plan/task.ts";
import type { GoalAgent } from "../ports.ts";
import { addRefusals } from "../state.ts";
import { ABORTED, type Attempt } from "./scheduler.ts";
import type { TaskCheckout } from "./task-checkout.ts";

const ROUNDS = 4;

export interface TaskRoundOptions {
  goal: string;
  checkout: TaskCheckout;
  worker: GoalAgent;
  /** Makes the hooks that every turn needs. */
  hooks(): Hooks[];
  /** Gets what was refused. */
  record: TurnRecord;
  /** The goal's checks passed at the start, so new tests must prove it. */
  needsProof: boolean;
  guard: CheckoutGuard;
  /** Why the attempt before this one failed. */
  earlier?: string;
  /** For each `verify:`. */
  timeoutSeconds: number;
  signal: AbortSignal;
  onRound(round: number): void;
}

/** Turns and `verify:`, until it passes. The work is a commit, unless it passed with nothing changed. */
export async function workInRounds(assignment: TaskRoundOptions): Promise<Attempt<string | undefined>> {
  const { checkout, worker, guard, record, timeoutSeconds, signal } = assignment;
  const { task } = checkout;
  const refusal = task.verify && (await worker.whyRefused?.(task.verify, signal));
  if (refusal) {
    addRefusals(record, [{ reason: refusal }]);
    return { outcome: "failed", reason: `Its verify command, ${task.verify}, may not run: ${refusal}` };
  }

  const hooks = [...assignment.hooks(), checkout.ownership.hooks()];
  let prompt = briefing(assignment);
  let fault: string | undefined;
  for (let round = 1; round <= ROUNDS && !signal.aborted; round++) {
    assignment.onRound(round);
    const turn = await goalTurn(worker, prompt, { record, guard, signal, hooks });
    const { outcome, reason = `The turn ended as ${outcome}.`, text } = turn;
    if (turn.blocked) return { outcome: "failed", reason: `Its worker is blocked: ${text.slice(0, 500)}`, final: true };
    if (outcome === "budget" || outcome === "aborted") return { outcome: "stopped", stop: { outcome, reason } };
    if (outcome === "failed") return { outcome, reason };

    const restored = (await guard.restore()).map(({ path }) => path);
    // Before the command runs, so that it judges what will be merged, and what it writes itself is not.
    const { commit, undone } = await checkout.collect();
    const notes = [
      restored.length > 0 && `These files are locked, and were put back: ${shortList(restored)}.`,
      undone.length > 0 && `These are not among the task's files, and were put back or removed: ${shortList(undone)}.`,
    ].filter(Boolean);

    if (task.verify) {
      const { ok, excerpt, timedOut } = await runCheck(task.verify, { exec: worker.exec, timeoutSeconds, signal });
      fault = ok ? undefined : `${task.verify} ${timedOut ? "timed out" : "failed"}:\n${excerpt}`.trim();
    } else if (outcome !== "done") fault = reason;
    else if (!commit) fault = "No file was changed.";
    // With no command to tell whether the rest stands without them, the model is asked, once.
    else fault = round === 1 && notes.length > 0 ? "Check that the work is complete without those changes." : undefined;

    if (fault === undefined) return { outcome: "verified", work: commit };
    prompt = [...notes, fault, `Go on with the task {${task.id}}.`].join("\n\n");
    fault = [...notes, fault, text && `The worker's last words: ${text.slice(0, 500)}`].filter(Boolean).join("\n");
  }
  return signal.aborted ? { outcome: "stopped", stop: ABORTED } : { outcome: "failed", reason: fault ?? "" };
}

function briefing({ goal, checkout: { task }, earlier, needsProof }: TaskRoundOptions): string {
  return [
    `You are one of several workers on this goal:\n\n${goal}`,
    `Do only your task, {${task.id}}: ${task.text}`,
    rules(task).join("\n"),
    needsProof && "Where the task's files allow it, add a test that fails without your change.",
    earlier && `An earlier attempt, whose changes are not here, failed:\n${earlier}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function rules({ files, verify }: Task): string[] {
  return [
    "This folder is your own checkout, with the finished tasks in it. PLAN.md lists the others; do not edit it.",
    ...(files.length > 0 ? [`Write only these files; changes to others are undone: ${files.join(", ")}`] : []),
    ...(verify ? [`The task is done when this exits 0: ${verify}`] : []),
    "A test that fails now is the specification, and must pass as it is.",
    "Do not commit: your changes are merged for you.",
  ];
}
