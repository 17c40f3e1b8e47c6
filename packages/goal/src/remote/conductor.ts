// Pure, as course.ts is: given the same answers from its jobs it does the same, so it can be replayed after a crash.
import { type Course, playRounds, type Work } from "../course.ts";
import { parallelRound } from "../parallel-round.ts";
import type { Task } from "../plan/task.ts";
import type { Ending } from "../report.ts";
import type { GoalState } from "../state.ts";
import { Status } from "../status.ts";
import { takeBaseline } from "../stock.ts";
import { taskBoard } from "../tasks/board.ts";
import { ABORTED, schedule, type TaskExecutor } from "../tasks/scheduler.ts";
import type { Jobs, Order, RemoteRun, RunResult, RunView } from "./contract.ts";

/** Leads a goal whose jobs are done on other machines. */
export class Conductor {
  readonly view: RunView = { said: [] };
  readonly #state: GoalState;
  readonly #run: RemoteRun;
  readonly #jobs: Jobs;
  readonly #status: Status;
  readonly #course: Course;
  #stop?: Ending;
  #canClimb = false;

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
    this.#course = this.#newCourse();
  }

  /** Starts no more jobs. Those under way are the caller's to interrupt. */
  stop(ending: Ending = ABORTED): void {
    this.#stop ??= ending;
  }

  /** Resolves however the goal ends. */
  async conduct(): Promise<RunResult> {
    const failure = (error: unknown): Ending => ({ outcome: "failed", reason: (error as Error).message });
    const ending = await this.#play().catch((error: unknown) => this.#stop ?? failure(error));
    const result = { ending, state: this.#state, said: this.view.said, delivered: false };
    if (this.#state.rounds.length === 0) return result;
    return this.#jobs.deliver(this.#order).then(
      ({ testChanges }) => ({ ...result, testChanges, delivered: true }),
      (error: unknown) => ({ ...result, ending: failure(error) }),
    );
  }

  async #play(): Promise<Ending> {
    const status = this.#status;
    if (this.#state.rounds.length > 0) {
      status.start(this.#run.protectedFiles);
      status.say(`Going on after round ${status.round}.`);
    } else {
      status.say("Running the checks for a baseline.");
      const { verification, ...found } = await this.#jobs.baseline(this.#order);
      Object.assign(this.#run, found);
      status.start(found.protectedFiles);
      await takeBaseline(this.#course, verification);
    }
    return playRounds(this.#course);
  }

  get #order(): Order {
    const { spec, subfolder, confinement, origin } = this.#state;
    const { depot, point, guard, model } = this.#run;
    return { spec, subfolder, confinement, start: origin.commit ?? point.head, depot, point, guard, model };
  }

  #newCourse(): Course {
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
    const file = { state, save: (change?: Partial<GoalState>) => void Object.assign(state, change) };
    const crew = {
      ...{ file, signal },
      plan: () => this.#run.plan,
      leadTurn: (planning: boolean) => this.#leadTurn(planning),
      runTasks: () => this.#runTasks(),
    };
    return {
      ...{ file, signal, status: this.#status },
      work: () => parallelRound(crew),
      verify: async () => {
        const { verification, canClimb } = await this.#jobs.check({ ...this.#order, climbs: state.climbs });
        this.#canClimb = canClimb;
        return verification;
      },
      snapshot: async () => this.#run.point.head,
      canClimb: () => this.#canClimb,
    };
  }

  async #leadTurn(planning: boolean): Promise<Work> {
    const state = { ...this.#state, remote: undefined };
    const { work, point, plan, refused } = await this.#jobs.lead({ ...this.#order, state, planning });
    Object.assign(this.#run, { point, plan });
    this.#state.refused = refused;
    return work;
  }

  async #runTasks() {
    const [run, jobs, status] = [this.#run, this.#jobs, this.#status];
    const tasks = run.plan?.tasks ?? [];
    const restored: Work["restored"] = [];
    const keep = (task: Task, commit?: string) => {
      const others = run.unmerged.filter((kept) => kept.task.id !== task.id);
      run.unmerged = commit ? [...others, { task, commit }] : others;
    };
    const executor: TaskExecutor<string | undefined> = {
      run: async (task, earlier) => {
        try {
          this.#course.signal.throwIfAborted();
          const attempted = await jobs.task({ ...this.#order, task, earlier });
          restored.push(...attempted.restored);
          if (attempted.unmerged) keep(task, attempted.unmerged);
          return attempted.result;
        } catch (error) {
          if (this.#stop) return { outcome: "stopped", stop: ABORTED };
          throw error;
        }
      },
      async merge(task, work) {
        const merged = await jobs.merge({ depot: run.depot, point: run.point, task, work });
        if ("conflict" in merged) return merged.conflict;
        run.point = merged;
        task.done = true;
        keep(task);
        return undefined;
      },
    };
    const onState = taskBoard((workers) => {
      status.workers = workers;
      status.say();
    });
    return { ...(await schedule(tasks, { executor, workers: this.#state.spec.workers, onState })), restored };
  }
}
