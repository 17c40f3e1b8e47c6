import { basename, join, posix } from "node:path";
import type { Restored } from "../checks/result.ts";
import { requireBranchName } from "../git/work-tree.ts";
import { realPath } from "../guard/disk.ts";
import { loadState } from "../guard/state.ts";
import { testChanges } from "../guard/test-changes.ts";
import { Verifier } from "../guard/verifier.ts";
import { leadTurn } from "../lead-turn.ts";
import type { Outline } from "../parallel-round.ts";
import { readPlan, tickTask } from "../plan/plan-file.ts";
import type { Task } from "../plan/task.ts";
import { runSetup } from "../setup-command.ts";
import type { Lead } from "../site.ts";
import { attemptTask } from "../tasks/attempt.ts";
import { mergeOnto } from "../tasks/merger.ts";
import { TaskCheckout } from "../tasks/task-checkout.ts";
import { GoalError } from "../worker.ts";
import type { Depot, Jobs, Order } from "./contract.ts";
import { commitId } from "./exchange.ts";
import { JobRepository, type Mirror } from "./mirror.ts";
import { planIn, sendGuard, sendPoint, staysInside, unpackGuard } from "./parcels.ts";

/** What a worker lends to one job. It removes the folders and closes the agent afterwards. */
interface JobPorts {
  mirrorOf(depot: Depot): Mirror;
  /** A new folder, which no model may read. */
  folder: string;
  /** A new folder for the checkout. */
  checkouts: string;
  openAgent(order: Order, place: { cwd: string; id?: string }): Promise<Lead>;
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

  baseline: Jobs["baseline"] = async (order) => {
    const { repository, checkout, verifier } = await this.#setUp(order, await this.#checkOut(order));
    const plan = outlineIn(checkout.cwd);
    const verification = await verifier.baseline(this.#ports.signal);
    const guard = await sendGuard(repository, order.point.head, this.#guard, checkout.root);
    return { verification, guard, plan, protectedFiles: verifier.protectedFiles.slice(0, MAX_PROTECTED) };
  };

  lead: Jobs["lead"] = async ({ state, planning, ...order }) => {
    const { repository, checkout, agent, verifier } = await this.#setUp(order, await this.#checkOut(order));
    for (let rung = 0; rung < state.climbs; rung++) agent.climb();
    for (const task of state.failedTasks) task.reason = await repository.readNote(task.reason);
    const { best } = state.snapshots;
    if (best && state.advice.includes("regressed")) {
      // Between machines the best round is a commit, and the tool that brings it back takes a snapshot.
      state.snapshots.best = (await checkout.at(commitId(best), () => agent.snapshots.take())).id;
      checkout.putPlan(planIn(this.#plan));
    }
    await checkout.begin();
    const plan = outlineIn(checkout.cwd);
    const work = await leadTurn(state, agent, { verifier, planning, plan, signal: this.#ports.signal });

    const restored = named(await verifier.in(checkout.root).restore());
    const { commit } = await checkout.collect();
    const message = `Work towards the goal, round ${state.rounds.length}`;
    const before = order.point.head;
    const head = commit ? await repository.commitTree(`${commit}^{tree}`, before, message) : before;
    const point = await sendPoint(repository, head, checkout.cwd, join(this.#ports.folder, "next"));
    return { work: { ...work, restored }, point, plan: outlineIn(checkout.cwd), refused: state.refused };
  };

  task: Jobs["task"] = async ({ task, earlier, ...order }) => {
    const { signal, onRound } = this.#ports;
    const { repository, checkout } = await this.#checkOut(order, task);
    const worker = await this.#ports.openAgent(order, { cwd: checkout.cwd, id: task.id });
    const verifier = await this.#verifier(order, checkout, worker);
    const { goal, setup, checkTimeoutSeconds: timeoutSeconds } = order.spec;
    const { result, unmerged, restored } = await attemptTask({
      ...{ goal, setup, timeoutSeconds, checkout, worker, signal, onRound, start: order.start, env: repository.env },
      earlier: earlier && (await repository.readNote(earlier)),
      guard: (root) => verifier.inNewCheckout(root),
    });
    if (unmerged) await repository.send(unmerged);
    // It quotes the model.
    if (result.outcome === "failed") result.reason = await repository.writeNote(result.reason);
    return { result, unmerged, restored: named(restored) };
  };

  check: Jobs["check"] = async ({ climbs, ...order }) => {
    const { agent, verifier } = await this.#setUp(order, await this.#checkOut(order));
    const verification = await verifier.verify(this.#ports.signal);
    for (let rung = 0; rung < climbs; rung++) agent.climb();
    return { verification: { ...verification, restored: named(verification.restored) }, canClimb: agent.canClimb() };
  };

  merge: Jobs["merge"] = async ({ depot, point, task, work }) => {
    const { folder } = this.#ports;
    const repository = new JobRepository(this.#ports.mirrorOf(depot), depot, point.head);
    await repository.obtain(point.id, work);
    const merged = await mergeOnto(repository, { head: point.head, task, work, index: join(folder, "index") });
    if ("conflict" in merged) return merged;
    await repository.unpack(point.id, this.#plan);
    tickTask(this.#plan, task);
    return sendPoint(repository, merged.commit, this.#plan, join(folder, "next"));
  };

  deliver: Jobs["deliver"] = async (order) => {
    const { branch = "", allowTestChanges } = order.spec;
    const repository = await this.#obtain(order);
    await requireBranchName(branch, repository.root, repository.env);
    await repository.publish(order.point.head, branch);
    if (!allowTestChanges) return {};
    const { root } = (await this.#checkOut(order)).checkout;
    const state = loadState(this.#guard);
    return { testChanges: state && (await testChanges(root, this.#guard, state)).slice(0, MAX_DIFF) };
  };

  async #obtain({ depot, point, start, guard }: Order): Promise<JobRepository> {
    const repository = new JobRepository(this.#ports.mirrorOf(depot), depot, point.head, start);
    await repository.obtain(point.id, guard);
    return repository;
  }

  async #checkOut(order: Order, task = WHOLE): Promise<Place> {
    const repository = await this.#obtain(order);
    await repository.unpack(order.point.id, this.#plan);
    const plan = planIn(this.#plan);
    const planPath = posix.join(order.subfolder, basename(plan ?? "PLAN.md"));
    const checkout = await TaskCheckout.create(repository, this.#ports.checkouts, task, planPath);
    if (!staysInside(planPath) || realPath(checkout.cwd) !== checkout.cwd)
      throw new GoalError(`The goal's folder, ${order.subfolder}, leads out of the repository or through a link.`);
    checkout.putPlan(plan);
    if (order.guard) await unpackGuard(repository, order.guard, this.#guard, checkout.root);
    return { repository, checkout };
  }

  async #setUp(order: Order, { repository, checkout }: Place) {
    const { signal } = this.#ports;
    const agent = await this.#ports.openAgent(order, { cwd: checkout.cwd });
    const { setup: command } = order.spec;
    const clone = { root: checkout.root, env: repository.env };
    const failure = command && (await runSetup({ command, start: order.start }, agent, signal, clone));
    signal.throwIfAborted();
    if (failure) throw new GoalError(failure);
    // Going to the first commit and back may have replaced it.
    if (command) checkout.putPlan(planIn(this.#plan));
    return { repository, checkout, agent, verifier: await this.#verifier(order, checkout, agent) };
  }

  #verifier({ spec }: Order, { root, cwd }: TaskCheckout, { exec, execApart }: Lead): Promise<Verifier> {
    const timeoutSeconds = spec.checkTimeoutSeconds;
    return Verifier.open({ ...spec, root, cwd, exec, execApart, timeoutSeconds, folder: this.#guard });
  }
}

interface Place {
  repository: JobRepository;
  checkout: TaskCheckout;
}

function outlineIn(folder: string): Outline | undefined {
  const plan = readPlan(folder);
  const outline = plan && { tasks: plan.tasks, problems: plan.problems };
  if (!outline || Buffer.byteLength(JSON.stringify(outline)) <= MAX_PLAN_KB * 1000) return outline;
  const problem = `On a cluster the tasks may have ${MAX_PLAN_KB} kB in all. Put their details on the lines below them.`;
  return { tasks: [], problems: [problem] };
}

/** Without where the other version was saved, since that goes with the job's folder. */
const named = (restored: Restored[]) => restored.slice(0, MAX_RESTORED).map(({ path }) => ({ path }));
