import { basename, join, posix } from "node:path";
import { whyCheckoutFails } from "../checkout/diagnose.ts";
import { NO_PROVISION } from "../checkout/provision.ts";
import type { Restored } from "../checks/result.ts";
import { roundMessage, subjectOf } from "../commit-message.ts";
import { realPath } from "../disk.ts";
import { GoalError } from "../errors.ts";
import { changesBetween, extractFiles } from "../git/changes.ts";
import { requireBranchName } from "../git/work-tree.ts";
import type { VerifierOptions } from "../guard/options.ts";
import { Verifier } from "../guard/verifier.ts";
import { type StartingFiles, workAmong } from "../guard/work.ts";
import { leadTurn } from "../lead-turn.ts";
import { waitOutOutages } from "../outages.ts";
import type { PlanData } from "../parallel-round.ts";
import { readPlan, tickTask } from "../plan/plan-file.ts";
import type { Task } from "../plan/task.ts";
import type { GoalAgent } from "../ports.ts";
import { reviewWork } from "../reviewer/review-work.ts";
import { mapObjections } from "../reviewer/reviews.ts";
import { runSetup } from "../setup-command.ts";
import { attemptTask } from "../tasks/attempt.ts";
import { mergeOnto } from "../tasks/merger.ts";
import { TaskCheckout } from "../tasks/task-checkout.ts";
import type { GitRemote, JobRequest, Jobs, Revision } from "./contract.ts";
import { JobRepository, type Mirror } from "./mirror.ts";
import { commitId } from "./repository.ts";
import { planIn, sendGuard, sendRevision, staysInside, unpackGuard } from "./transfer.ts";

/** What a worker gives one job. It removes the folders and closes the agent afterwards. */
interface JobPorts {
  mirrorOf(gitRemote: GitRemote): Mirror;
  /** A new folder, which no model may read. */
  folder: string;
  /** A new folder for the checkout. */
  checkouts: string;
  openAgent(request: JobRequest, where: { cwd: string; id?: string }): Promise<GoalAgent>;
  onRound(round: number): void;
  signal: AbortSignal;
}

/** A cluster carries 2 MB in one message. The last has the plan twice, the diff, and the names of every round. */
const MAX_PLAN_KB = 500;
const MAX_DIFF = 100_000;
const MAX_PROTECTED = 1000;
const MAX_RESTORED = 100;

/** The lead and the checks have a checkout as a task does, with no limit on its files. */
const WHOLE: Task = { id: "lead", text: "", done: false, needs: [], files: [] };

/** The jobs of a goal, done on this machine from what the remote holds. */
export class RemoteJobs implements Jobs {
  readonly #ports: JobPorts;
  readonly #guard: string;
  readonly #plan: string;

  constructor(ports: JobPorts) {
    this.#ports = ports;
    this.#guard = join(ports.folder, "guard");
    this.#plan = join(ports.folder, "plan");
  }

  baseline: Jobs["baseline"] = async (request) => {
    const { repository, checkout, verifier } = await this.#setUp(request, await this.#checkOut(request));
    const plan = planDataIn(checkout.cwd);
    const verification = await verifier.baseline(this.#ports.signal);
    const guard = await sendGuard(repository, request.revision.head, this.#guard, checkout.root);
    return { verification, guard, plan, protectedFiles: verifier.protectedFiles.slice(0, MAX_PROTECTED) };
  };

  lead: Jobs["lead"] = async ({ state, planning, ...request }) => {
    const { repository, checkout, agent, verifier } = await this.#setUp(request, await this.#checkOut(request));
    for (let done = 0; done < state.escalations; done++) agent.escalate?.();
    for (const task of state.failedTasks) task.reason = await repository.readNote(task.reason);
    state.summary = await repository.readNote(state.summary);
    state.reviews = await mapObjections(state.reviews, (text) => repository.readNote(text));
    for (const round of state.advice.includes("replan") ? (state.tried ?? []) : [])
      round.account = await repository.readNote(round.account);
    const { best } = state.snapshots;
    if (best && state.advice.includes("regressed")) {
      // Between machines the best round is a commit, and the tool that brings it back takes a snapshot.
      state.snapshots.best = (await checkout.at(commitId(best), () => agent.snapshots.take())).id;
      checkout.putPlan(planIn(this.#plan));
    }
    await checkout.begin();
    const plan = planDataIn(checkout.cwd);
    const work = await leadTurn(state, agent, {
      root: checkout.root,
      verifier,
      planning,
      plan,
      signal: this.#ports.signal,
      hooks: [waitOutOutages()],
    });

    const restored = named(await verifier.in().restore());
    const { commit } = await checkout.collect();
    const before = request.revision.head;
    const head = commit ? await repository.commitTree(`${commit}^{tree}`, before, roundMessage(state)) : before;
    const revision = await sendRevision(repository, head, checkout.cwd, join(this.#ports.folder, "next"));
    // The model's words stay out of the cluster's history.
    const summary = state.summary && (await repository.writeNote(state.summary));
    const account = work.account && (await repository.writeNote(work.account));
    const { refused, asked } = state;
    return { work: { ...work, account, restored }, revision, plan: planDataIn(checkout.cwd), refused, asked, summary };
  };

  task: Jobs["task"] = async ({ task, earlier, needsProof, ...request }) => {
    const { signal, onRound } = this.#ports;
    const { repository, checkout } = await this.#checkOut(request, task);
    const worker = await this.#ports.openAgent(request, { cwd: checkout.cwd, id: task.id });
    const verifier = await this.#verifier(request, { repository, checkout }, worker);
    const { goal, setup, checkTimeoutSeconds: timeoutSeconds } = request.spec;
    const record = { refused: [], asked: [] };
    const { result, unmerged, restored } = await attemptTask({
      goal,
      setup,
      timeoutSeconds,
      checkout,
      worker,
      signal,
      onRound,
      needsProof,
      record,
      start: request.start,
      env: repository.env,
      hooks: () => [waitOutOutages()],
      earlier: earlier && (await repository.readNote(earlier)),
      guard: (root) => verifier.inNewCheckout(root),
    });
    if (unmerged) await repository.send(unmerged);
    // It quotes the model.
    if (result.outcome === "failed") result.reason = await repository.writeNote(result.reason);
    return { result, unmerged, restored: named(restored), refused: record.refused };
  };

  check: Jobs["check"] = async ({ escalations, examine, ...request }) => {
    const { agent, verifier, ...job } = await this.#setUp(request, await this.#checkOut(request));
    const verification = await verifier.verify(this.#ports.signal, { examine });
    for (let done = 0; done < escalations; done++) agent.escalate?.();
    return {
      verification: { ...verification, restored: named(verification.restored) },
      revision: await this.#commitRestored(request, job, verification.restored),
      canEscalate: agent.canEscalate?.() ?? false,
    };
  };

  review: Jobs["review"] = async ({ state, ...request }) => {
    const job = await this.#checkOut(request);
    const { repository, checkout } = job;
    const agent = await this.#ports.openAgent(request, { cwd: checkout.cwd });
    const verifier = await this.#verifier(request, job, agent);
    state.reviews = await mapObjections(state.reviews, (text) => repository.readNote(text));
    const options = { root: checkout.root, agent, verifier, signal: this.#ports.signal, hooks: [waitOutOutages()] };
    const review = await reviewWork(state, options);
    for (const one of review.objections) one.problem = await repository.writeNote(one.problem);
    return review;
  };

  merge: Jobs["merge"] = async ({ gitRemote, revision, task, work }) => {
    const { folder } = this.#ports;
    const repository = new JobRepository(this.#ports.mirrorOf(gitRemote), gitRemote, revision.head);
    await repository.obtain(revision.id, work);
    const merged = await mergeOnto(repository, { head: revision.head, task, work, index: join(folder, "index") });
    if ("conflict" in merged) return merged;
    await repository.unpack(revision.id, this.#plan);
    tickTask(this.#plan, task);
    return sendRevision(repository, merged.commit, this.#plan, join(folder, "next"));
  };

  deliver: Jobs["deliver"] = async ({ judged, last, ...request }) => {
    const { branch = "" } = request.spec;
    const job = await this.#checkOut(request);
    await requireBranchName(branch, job.repository.root, job.repository.env);
    const noCommands = () => Promise.reject(new Error("Delivering runs no command."));
    const verifier = await this.#verifier(request, job, { exec: noCommands, inFreshSandbox: noCommands });
    const restored = judged ? [] : await verifier.restoreUnjudged(last);
    const revision = await this.#commitRestored(request, job, restored);
    await job.repository.publish(revision.head, branch);
    const { paths, diff } = await verifier.testChanges();
    return {
      revision,
      restored: named(restored),
      tests: { paths: paths.slice(0, MAX_PROTECTED), diff: diff.slice(0, MAX_DIFF) },
    };
  };

  async #commitRestored({ revision, spec }: JobRequest, job: JobCheckout, restored: Restored[]): Promise<Revision> {
    const { repository, checkout } = job;
    const paths = new Set(restored.map(({ path }) => path));
    const { commit } = paths.size > 0 ? await checkout.collect((path) => paths.has(path)) : {};
    if (!commit) return revision;
    const head = await repository.commitTree(
      `${commit}^{tree}`,
      revision.head,
      subjectOf(spec.goal, "Put back tests: "),
    );
    return sendRevision(repository, head, this.#plan, join(this.#ports.folder, "next"));
  }

  async #obtain({ gitRemote, revision, start, guard }: JobRequest): Promise<JobRepository> {
    const repository = new JobRepository(this.#ports.mirrorOf(gitRemote), gitRemote, revision.head, start);
    await repository.obtain(revision.id, guard);
    return repository;
  }

  async #checkOut(request: JobRequest, task = WHOLE): Promise<JobCheckout> {
    const repository = await this.#obtain(request);
    await repository.unpack(request.revision.id, this.#plan);
    const plan = planIn(this.#plan);
    const planPath = posix.join(request.subfolder, basename(plan ?? "PLAN.md"));
    const checkout = await TaskCheckout.create(repository, this.#ports.checkouts, task, planPath);
    if (!staysInside(planPath) || realPath(checkout.cwd) !== checkout.cwd)
      throw new GoalError(`The goal's folder, ${request.subfolder}, leads out of the repository or through a link.`);
    checkout.putPlan(plan);
    if (request.guard) await unpackGuard(repository, request.guard, this.#guard, checkout.root);
    return { repository, checkout };
  }

  async #setUp(request: JobRequest, { repository, checkout }: JobCheckout) {
    const { signal } = this.#ports;
    const agent = await this.#ports.openAgent(request, { cwd: checkout.cwd });
    const { setup: command } = request.spec;
    const clone = { root: checkout.root, env: repository.env };
    const failure = command && (await runSetup({ command, start: request.start }, agent, signal, clone));
    signal.throwIfAborted();
    if (failure) throw new GoalError(failure);
    // Going to the first commit and back may have replaced it.
    if (command) checkout.putPlan(planIn(this.#plan));
    return { repository, checkout, agent, verifier: await this.#verifier(request, { repository, checkout }, agent) };
  }

  #verifier(request: JobRequest, { repository, checkout }: JobCheckout, agent: VerifierOptions["agent"]) {
    const { root, cwd } = checkout;
    const first = commitId(request.start);
    const start: StartingFiles = {
      changes: async () => workAmong(await changesBetween(repository, first, request.revision.head), root),
      extract: (paths, folder) => extractFiles(repository, first, paths, folder),
    };
    // A worker has no original to copy from.
    const clone = {
      source: root,
      target: root,
      provision: NO_PROVISION,
      env: repository.env,
      subfolder: request.subfolder,
    };
    const checkoutCause = (command: string, output: string) => whyCheckoutFails({ ...clone, command, output });
    return Verifier.open({ ...request.spec, root, cwd, agent, start, checkoutCause, folder: this.#guard });
  }
}

interface JobCheckout {
  repository: JobRepository;
  checkout: TaskCheckout;
}

function planDataIn(folder: string): PlanData | undefined {
  const plan = readPlan(folder);
  const data = plan && { tasks: plan.tasks, problems: plan.problems };
  if (!data || Buffer.byteLength(JSON.stringify(data)) <= MAX_PLAN_KB * 1000) return data;
  const problem = `On a cluster the tasks may have ${MAX_PLAN_KB} kB in all. Put their details on the lines below them.`;
  return { tasks: [], problems: [problem] };
}

/** Without where the other version was saved, since that goes with the job's folder. */
const named = (restored: Restored[]) => restored.slice(0, MAX_RESTORED).map(({ path }) => ({ path }));
