import { join } from "node:path";
import { messageOf, type Stop } from "@pi2/agent-core";
import { restoreTool } from "./best-round.ts";
import type { Verification } from "./checks/result.ts";
import { runCheck } from "./checks/run-check.ts";
import { commitAll } from "./git/work-tree.ts";
import type { Verifier } from "./guard/verifier.ts";
import { PLAN_FORMAT } from "./plan/format.ts";
import { readPlan } from "./plan/plan-file.ts";
import { roundPrompt } from "./prompts.ts";
import type { GoalPorts, Site } from "./site.ts";
import type { GoalFile } from "./state.ts";
import type { Status } from "./status.ts";
import { runPlan } from "./tasks/run-plan.ts";

/** What the steps of a running goal work with. */
export interface Run {
  file: GoalFile;
  site: Site;
  verifier: Verifier;
  status: Status;
  ports: GoalPorts;
}

/** What a round's work came to, before its checks. */
export interface Work {
  /** The model cannot go on, whatever the checks say. */
  stop?: Stop;
  /** A turn of real work came to its end, or a task was merged. */
  worked: boolean;
  /** Protected files that were put back before the checks did it. */
  restored: Verification["restored"];
}

const MAX_REMEDIES = 5;

export function work(run: Run): Promise<Work> {
  return run.file.state.spec.parallel ? inParallel(run) : alone(run);
}

async function alone(run: Run): Promise<Work> {
  const open = readPlan(run.site.cwd)?.tasks.flatMap(({ id, done }) => (done ? [] : id)) ?? [];
  const turn = await leadTurn(run, false);
  await verifyTicked(open, run);
  return turn;
}

async function leadTurn({ file: { state }, site, verifier, ports: { signal } }: Run, planning: boolean): Promise<Work> {
  const briefing = {
    protectedFiles: verifier.protectedFiles,
    plan: readPlan(site.cwd),
    planFormat: planning ? PLAN_FORMAT : undefined,
  };
  const { best } = state.snapshots;
  const tools = best && state.advice.includes("regressed") ? [restoreTool(site.lead.snapshots, best)] : [];
  const {
    outcome,
    reason = "",
    denied,
  } = await site.lead.turn(roundPrompt(state, briefing), {
    signal,
    hooks: [verifier.hooks],
    tools,
  });
  state.refused = [...new Set([...state.refused, ...denied.flatMap(({ remedy }) => remedy ?? [])])].slice(
    -MAX_REMEDIES,
  );
  // A turn that the repeat guard or the call limit has ended is only a round like any other.
  const stop = outcome === "failed" || outcome === "budget" || outcome === "aborted" ? { outcome, reason } : undefined;
  return { stop, worked: outcome === "done" && !planning, restored: [] };
}

/** A tick is only the model's word. A task that was `open` before counts as progress once its `verify:` passes. */
async function verifyTicked(open: string[], { file, site: { cwd, lead }, ports: { signal } }: Run): Promise<void> {
  const { verified, spec } = file.state;
  for (const { id, done, verify } of readPlan(cwd)?.tasks ?? []) {
    const newlyTicked = done && open.includes(id) && !verified.includes(id);
    if (!newlyTicked || !verify || signal.aborted || (await lead.objectionTo(verify, signal))) continue;
    const { ok } = await runCheck(verify, { exec: lead.exec, timeoutSeconds: spec.checkTimeoutSeconds, signal });
    if (ok) verified.push(id);
  }
}

/** The lead plans, or mends what the workers left; then the workers do the plan's open tasks. */
async function inParallel(run: Run): Promise<Work> {
  const { file, site, verifier, status, ports } = run;
  const { spec, advice, failedTasks, verified, kept } = file.state;
  const hasWork = (plan = readPlan(site.cwd)) => plan?.problems.length === 0 && plan.tasks.some(({ done }) => !done);
  const plan = readPlan(site.cwd);
  const planning = !plan?.tasks.length || plan.problems.length > 0 || advice.includes("replan");
  const turn = planning || failedTasks.length > 0 || !hasWork(plan) ? await leadTurn(run, planning) : undefined;
  file.state.failedTasks = [];
  if (turn && (turn.stop || ports.signal.aborted || !hasWork())) return turn;

  // Workers start from a commit, and no change to a protected file may get into one.
  const restored = await verifier.in(site.root).restore();
  await commitAll(
    site.root,
    `Work towards the goal, round ${status.round}`,
    ports.env,
    site.checkout?.leftovers ?? file.state.leftovers,
  );
  const done = await runPlan({
    ...{
      root: site.root,
      cwd: site.cwd,
      goal: spec.goal,
      workers: spec.workers,
      setup: spec.setup,
      start: file.state.origin.commit,
    },
    ...{ env: ports.env, openWorker: ports.openWorker, signal: ports.signal },
    folder: join(ports.checkouts, "tasks"),
    timeoutSeconds: spec.checkTimeoutSeconds,
    guard: (root) => verifier.in(root),
    onStatus(workers) {
      status.workers = workers;
      status.say();
    },
  });
  if (done.merged.length > 0) await site.checkout?.publish().catch((error: unknown) => status.say(messageOf(error)));
  file.save({
    verified: [...new Set([...verified, ...done.merged])],
    failedTasks: done.failed,
    kept: [
      ...new Set([...kept.filter((name) => !done.dropped.includes(name)), ...done.kept.map(({ branch }) => branch)]),
    ],
  });
  return {
    stop: done.stop,
    worked: done.merged.length > 0 && done.failed.length === 0,
    restored: [...restored, ...done.restored],
  };
}
