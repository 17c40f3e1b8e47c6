import { join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { runCheck } from "./checks/run-check.ts";
import type { Course, Work } from "./course.ts";
import { Repository } from "./git/repository.ts";
import { commitAll } from "./git/work-tree.ts";
import type { Verifier } from "./guard/verifier.ts";
import { leadTurn } from "./lead-turn.ts";
import { type Crew, parallelRound } from "./parallel-round.ts";
import { readPlan } from "./plan/plan-file.ts";
import type { GoalPorts, Site } from "./site.ts";
import type { GoalFile } from "./state.ts";
import type { Status } from "./status.ts";
import { dropWork } from "./tasks/kept-work.ts";
import { runPlan } from "./tasks/run-plan.ts";

/** What the steps of a running goal work with. */
export interface Run {
  file: GoalFile;
  site: Site;
  verifier: Verifier;
  status: Status;
  ports: GoalPorts;
}

/** A goal's rounds, played on this machine. */
export function courseOf(run: Run): Course {
  const { file, site, verifier, status } = run;
  const { signal } = run.ports;
  const crew: Crew = {
    ...{ file, signal },
    plan: () => readPlan(site.cwd),
    leadTurn: (planning) => leadTurn(file.state, site.lead, { verifier, planning, plan: readPlan(site.cwd), signal }),
    runTasks: () => runTasks(run),
  };
  return {
    ...{ file, status, signal },
    work: () => (file.state.spec.parallel ? parallelRound(crew) : alone(run, crew)),
    verify: () => verifier.verify(signal),
    snapshot: async () => (await site.lead.snapshots.take().catch(() => undefined))?.id,
    // If the user has the branch checked out, the work goes on, and is kept on another at the end.
    commit: async (message) => site.checkout?.commit(message).catch((error: unknown) => status.say(messageOf(error))),
    canClimb: () => site.lead.canClimb(),
    climb: () => site.lead.climb(),
  };
}

async function alone(run: Run, crew: Crew): Promise<Work> {
  const open = crew.plan()?.tasks.flatMap(({ id, done }) => (done ? [] : id)) ?? [];
  const turn = await crew.leadTurn(false);
  await verifyTicked(open, run);
  return turn;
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

async function runTasks({ file, site, verifier, status, ports }: Run): ReturnType<Crew["runTasks"]> {
  const { spec, kept } = file.state;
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
    guard: (root) => verifier.inNewCheckout(root),
    onStatus(workers) {
      status.workers = workers;
      status.say();
    },
  });
  if (done.merged.length > 0) await site.checkout?.publish().catch((error: unknown) => status.say(messageOf(error)));
  // What a checkout kept before this resume has been carried over to the user's repository.
  const carried = site.checkout && kept.length > 0 ? (readPlan(site.cwd)?.tasks ?? []) : [];
  for (const task of carried.filter(({ id }) => done.merged.includes(id))) {
    const branch = await dropWork(new Repository(ports.root, ports.env), task);
    if (branch) done.dropped.push(branch);
  }
  const left = kept.filter((name) => !done.dropped.includes(name));
  file.state.kept = [...new Set([...left, ...done.kept.map(({ branch }) => branch)])];
  return { ...done, restored: [...restored, ...done.restored] };
}
