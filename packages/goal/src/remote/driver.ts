// Pure, as rounds.ts is: given the same answers from its jobs it does the same, so it can be replayed after a crash.
import { parallelRound } from "../parallel-round.ts";
import type { Task } from "../plan/task.ts";
import type { Ending } from "../report.ts";
import { type RoundPorts, type RoundWork, recordBaseline, runRounds } from "../rounds.ts";
import { addRefusals, type GoalState } from "../state.ts";
import { Status } from "../status.ts";
import { ABORTED, schedule, type TaskExecutor, taskStatusReporter } from "../tasks/scheduler.ts";
import { needsOwnTests } from "../verdict.ts";
import type { JobRequest, Jobs, RemoteRun, RunResult, RunView } from "./contract.ts";

/** Runs a goal whose jobs are done on other machines. */
export class RemoteDriver {
  readonly view: RunView = { said: [] };
  readonly #state: GoalState;
  readonly #run: RemoteRun;
  readonly #jobs: Jobs;
  readonly #status: Status;
  readonly #ports: RoundPorts;
  #stop?: Ending;
  #canEscalate = false;

  constructor(state: GoalState, jobs: Jobs) {
    if (!state.remote) throw new Error("This goal has no remote.");
    this.#state = state;
    this.#run = state.remote;
    this.#jobs = jobs;
    this.#status = new Status(state, (event) => {
      if (event.type === "goal_status") this.view.now = { ...event, text: "" };
      if (event.type !== "goal_status") this.view.said.push(event);
      else if (event.text) this.view.said.push({ ...event, workers: [] });
    });
    this.#status.tasks = () => this.#run.plan?.tasks;
    this.#ports = this.#newPorts();
  }

  /** Starts no more jobs. Those under way are the caller's to interrupt. */
  stop(ending: Ending = ABORTED): void {
    this.#stop ??= ending;
  }

  /** Resolves however the goal ends. */
  async run(): Promise<RunResult> {
    const failure = (error: unknown): Ending => ({ outcome: "failed", reason: (error as Error).message });
    const ending = await this.#runRounds().catch((error: unknown) => this.#stop ?? failure(error));
    const result = { ending, state: this.#state, said: this.view.said };
    if (this.#state.rounds.length === 0) return result;
    const judged = ending.outcome === "done" || ending.outcome === "review";
    return this.#jobs.deliver({ ...this.#request, judged, last: this.#state.rounds.at(-1) }).then(
      (delivery) => {
        this.#run.revision = delivery.revision;
        return { ...result, delivery };
      },
      (error: unknown) => ({ ...result, ending: failure(error) }),
    );
  }

  async #runRounds(): Promise<Ending> {
    const status = this.#status;
    if (this.#state.rounds.length > 0) {
      status.start(this.#run.protectedFiles);
      status.say(`Going on after round ${status.round}.`);
    } else {
      status.say("Running the checks for a baseline.");
      const { verification, ...found } = await this.#jobs.baseline(this.#request);
      Object.assign(this.#run, found);
      status.start(found.protectedFiles);
      await recordBaseline(this.#ports, verification);
    }
    return runRounds(this.#ports);
  }

  get #request(): JobRequest {
    const { spec, subfolder, confinement, origin } = this.#state;
    const { gitRemote, revision, guard, model } = this.#run;
    return { spec, subfolder, confinement, start: origin.commit ?? revision.head, gitRemote, revision, guard, model };
  }

  #newPorts(): RoundPorts {
    const state = this.#state;
    const isStopped = () => this.#stop !== undefined;
    const signal = {
      get aborted() {
        return isStopped();
      },
      throwIfAborted() {
        if (isStopped()) throw new Error(ABORTED.reason);
      },
    };
    const goal = { state, save: (change?: Partial<GoalState>) => void Object.assign(state, change) };
    const ports = {
      goal,
      signal,
      plan: () => this.#run.plan,
      leadTurn: (planning: boolean) => this.#leadTurn(planning),
      runTasks: () => this.#runTasks(),
    };
    return {
      goal,
      signal,
      status: this.#status,
      work: () => parallelRound(ports),
      verify: async (examine) => {
        const { verification, revision, canEscalate } = await this.#jobs.check({
          ...this.#request,
          escalations: state.escalations,
          examine,
        });
        this.#run.revision = revision;
        this.#canEscalate = canEscalate;
        return verification;
      },
      review: () => this.#jobs.review({ ...this.#request, state: { ...state, remote: undefined } }),
      snapshot: async () => this.#run.revision.head,
      canEscalate: () => this.#canEscalate,
    };
  }

  async #leadTurn(planning: boolean): Promise<RoundWork> {
    const state = { ...this.#state, remote: undefined };
    const { work, revision, plan, ...noted } = await this.#jobs.lead({ ...this.#request, state, planning });
    Object.assign(this.#run, { revision, plan });
    Object.assign(this.#state, noted);
    return work;
  }

  async #runTasks() {
    const [run, jobs, status] = [this.#run, this.#jobs, this.#status];
    const tasks = run.plan?.tasks ?? [];
    const restored: RoundWork["restored"] = [];
    const keep = (task: Task, commit?: string) => {
      const others = run.unmerged.filter((kept) => kept.task.id !== task.id);
      run.unmerged = commit ? [...others, { task, commit }] : others;
    };
    const executor: TaskExecutor<string | undefined> = {
      run: async (task, earlier) => {
        try {
          this.#ports.signal.throwIfAborted();
          const attempted = await jobs.task({
            ...this.#request,
            task,
            earlier,
            needsProof: needsOwnTests(this.#state),
          });
          addRefusals(this.#state, attempted.refused);
          restored.push(...attempted.restored);
          if (attempted.unmerged) keep(task, attempted.unmerged);
          return attempted.result;
        } catch (error) {
          if (this.#stop) return { outcome: "stopped", stop: ABORTED };
          throw error;
        }
      },
      async merge(task, work) {
        const merged = await jobs.merge({ gitRemote: run.gitRemote, revision: run.revision, task, work });
        if ("conflict" in merged) return merged.conflict;
        run.revision = merged;
        task.done = true;
        keep(task);
        return undefined;
      },
    };
    const onState = taskStatusReporter((workers) => {
      status.workers = workers;
      status.say();
    });
    return { ...(await schedule(tasks, { executor, workers: this.#state.spec.workers, onState })), restored };
  }
}
