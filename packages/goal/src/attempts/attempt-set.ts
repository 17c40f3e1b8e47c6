import { setMaxListeners } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { removeFolder } from "../disk.ts";
import { explainFullDisk } from "../disk-space.ts";
import { GoalError } from "../errors.ts";
import type { GoalEvent } from "../events.ts";
import { type LocalRun, localRoundPorts } from "../local-rounds.ts";
import { planReader } from "../plan/plan-file.ts";
import { abortOf, type Ending } from "../report.ts";
import { runRounds } from "../rounds.ts";
import { installedRecordOf, prepare, resume, takeBaseline } from "../start.ts";
import { addRefusals, newState } from "../state.ts";
import { failuresIn } from "../status.ts";
import type { StoredGoal } from "../stored-goal.ts";
import { slots } from "../tasks/scheduler.ts";
import { changesSince } from "../workspace.ts";
import {
  type Attempt,
  attemptCheckoutsOf,
  attemptRootOf,
  type OpenedRun,
  openAttempt,
  replaceWork,
  workOf,
} from "./attempt.ts";
import { rewrittenFolderOf } from "./keep.ts";
import { bestOf } from "./ranking.ts";
import { type AttemptSummary, modelsOf } from "./record.ts";

/** After one of these an attempt has nothing more to try, so a resume leaves it as it is. */
const FINAL: AttemptSummary["state"][] = ["done", "review", "stuck", "blocked"];

const GONE = "Its checkout was deleted.";

/** Those that wait in their checkouts. */
export const remainingAttempts = (goal: StoredGoal) =>
  (goal.state.attempts?.isOpen ? goal.state.attempts.summaries : []).filter(({ number }) =>
    existsSync(attemptRootOf(goal, number)),
  );

/** The attempts of one goal. While they run, the goal's own state and status are those of the best so far. */
export class AttemptSet {
  attempts: Attempt[] = [];
  readonly #lead: LocalRun;
  readonly #stop = new AbortController();
  readonly #signal: AbortSignal;
  readonly #opened: OpenedRun[] = [];
  #winner?: Attempt;
  #triesOfGone = 0;

  constructor(lead: LocalRun) {
    this.#lead = lead;
    this.#signal = AbortSignal.any([lead.ports.signal, this.#stop.signal]);
    setMaxListeners(0, this.#signal);
  }

  /** The first that was done. */
  get winner(): Attempt | undefined {
    return this.#winner;
  }

  /** Takes the baseline, once, and gives each attempt a copy of the files as that left them. */
  async begin(): Promise<void> {
    const lead = this.#lead;
    const { state } = lead.goal;
    const { usage, cost } = newState(state);
    const summaries = modelsOf(state).map((model, index): AttemptSummary => {
      const zero = { rounds: 0, failures: 0, kept: false, usage, cost_usd: cost };
      return { number: index + 1, model, state: "running", reason: "", ...zero };
    });
    lead.status.say(`Making a checkout for each of ${summaries.length} attempts.`);
    // A check may write, and the user's own files must stay as they are.
    const first = lead.workspace.checkout ? undefined : await this.#open(summaries[0] as AttemptSummary, lead, true);
    const rewritten = await this.#takeBaseline(first ?? lead);
    const others = summaries.slice(first ? 1 : 0).map(async (summary) => {
      const attempt = await this.#open(summary, first ?? lead);
      const { id } = await attempt.workspace.agent.snapshots.take();
      attempt.goal.save({ snapshots: { start: id, best: id } });
      return attempt;
    });
    this.attempts = [...(first ? [first] : []), ...(await whenAllEnd(others))];
    state.attempts = { summaries, isOpen: true, best: { number: 1 }, rewritten };
    this.#update();
    lead.goal.save();
  }

  /** Opens those of an earlier run that still have a checkout. */
  async reopen(summaries: AttemptSummary[]): Promise<void> {
    const { messages } = this.#lead.goal.state;
    const left = remainingAttempts(this.#lead.goal);
    for (const summary of summaries.filter((one) => !left.includes(one))) {
      if (summary.reason !== GONE) this.#lead.status.say(`Attempt ${summary.number} cannot go on. ${GONE}`);
      Object.assign(summary, { state: "failed", reason: GONE, kept: false });
    }
    this.attempts = await whenAllEnd(left.map((summary) => this.#open(summary)));
    this.#triesOfGone = Math.max(0, (this.#lead.goal.state.tries ?? 0) - this.#tries());
    this.#winner = this.attempts.find(({ summary }) => summary.state === "done");
    if (left.some(({ kept }) => kept)) return;
    for (const attempt of this.attempts) {
      if (this.#winner || FINAL.includes(attempt.summary.state)) continue;
      Object.assign(attempt.summary, { state: "running", reason: "" });
      // Some may not have read a message yet.
      attempt.goal.state.messages = messages;
      await resume(attempt);
    }
  }

  /** Until one is done, or all have ended. */
  async run(): Promise<void> {
    const hasOwnPorts = await this.attempts[0]?.workspace.agent.hasOwnPorts?.();
    // Where they share the machine's ports, one attempt's tests could fail on another's server, or pass by it.
    const inTurn = slots(hasOwnPorts ? this.attempts.length : 1);
    if (this.#winner) this.#stop.abort();
    const running = this.attempts.filter(({ summary }) => summary.state === "running");
    await whenAllEnd(running.map((attempt) => this.#runOne(attempt, inTurn)));
  }

  /** Shows `attempt` as the best from now on. */
  follow(attempt: Attempt): void {
    this.#update(attempt);
  }

  /** Ends their processes. With `remove`, their checkouts and checkpoints go too. */
  async close({ remove }: { remove: boolean }): Promise<void> {
    const opened = this.#opened.splice(0);
    const kept = this.attempts.find(({ summary }) => summary.kept)?.goal;
    this.attempts = [];
    await Promise.allSettled(opened.map(({ workspace }) => workspace.agent.close()));
    if (!remove) return;
    await Promise.allSettled(opened.map(({ workspace }) => workspace.agent.snapshots.discard?.()));
    // What the guard replaced stays, since the report names it.
    for (const { goal } of opened) {
      await removeFolder(join(goal.folder, "guard/originals"));
      if (goal !== kept) rmSync(installedRecordOf(goal), { force: true });
    }
    await removeFolder(attemptCheckoutsOf(this.#lead.goal));
  }

  /** With `speaks`, what it says before the attempts begin is shown as the goal's. */
  async #open(summary: AttemptSummary, from?: OpenedRun, speaks = false): Promise<Attempt> {
    const onEvent = (event: GoalEvent) => {
      if (event.type !== "goal_status") return;
      if (this.attempts.length > 0) this.#tell(event.text && `Attempt ${summary.number}: ${event.text}`);
      else if (speaks) {
        replaceWork(this.#lead.goal.state, workOf(opened, this.#lead.workspace.root));
        this.#lead.status.say(event.text);
      }
    };
    const opened = await openAttempt(this.#lead, { summary, signal: this.#signal, onEvent, from });
    this.#opened.push(opened);
    const { agent } = opened.workspace;
    if (summary.model && !agent.useModel) throw new GoalError("This program cannot give an attempt a model.");
    if (summary.model) agent.useModel?.(summary.model);
    return { ...opened, summary, verifier: await prepare(opened) };
  }

  /** Resolves to the files that the checks wrote in an attempt's checkout, having saved the versions before. */
  async #takeBaseline(run: LocalRun): Promise<string[]> {
    if (run === this.#lead) return takeBaseline(run).then(() => []);
    const { root, agent } = run.workspace;
    const { id: before } = await agent.snapshots.take();
    await takeBaseline(run);
    const paths = ((await changesSince(before, run.workspace, run.ports)) ?? []).map(({ path }) => path);
    const files = paths.map((path) => join(root, path));
    if (paths.length > 0) await agent.snapshots.extract(before, files, rewrittenFolderOf(this.#lead));
    return paths;
  }

  async #runOne(attempt: Attempt, inTurn: ReturnType<typeof slots>): Promise<void> {
    const { summary, workspace } = attempt;
    const ports = localRoundPorts(attempt);
    const verify = (examine: boolean) =>
      inTurn(async () => {
        this.#signal.throwIfAborted();
        attempt.checked = await ports.verify(examine);
        return attempt.checked;
      });
    const ending = await runRounds({ ...ports, verify }).catch(
      (error: unknown): Ending => explainFullDisk({ outcome: "failed", reason: messageOf(error) }),
    );
    const wasStopped = this.#signal.aborted && !FINAL.includes(ending.outcome);
    const { outcome, reason } = wasStopped ? this.#whyStopped() : ending;
    Object.assign(summary, { state: outcome, reason });
    if (outcome === "done" && !this.#winner) {
      this.#winner = attempt;
      this.#stop.abort();
    }
    orNothing(() => attempt.goal.save());
    this.#tell(
      wasStopped ? "" : `Attempt ${summary.number} ${outcome === "done" ? "is done" : "has ended"}. ${reason}`,
    );
    await workspace.agent.stopJobs?.();
  }

  #whyStopped(): Ending {
    const number = this.#winner?.summary.number;
    return number ? { outcome: "aborted", reason: `Attempt ${number} was done first.` } : abortOf(this.#signal);
  }

  #tell(text: string): void {
    const { goal, status } = this.#lead;
    const known = goal.state.messages ?? [];
    this.#update();
    // If it cannot be stored, neither can the attempt's round, and that ends the attempt.
    orNothing(() => goal.save());
    for (const message of goal.state.messages ?? [])
      if (!known.includes(message)) status.say(`The attempts were told: ${message}`);
    status.say(text);
  }

  #tries(): number {
    return this.attempts.reduce((sum, { goal }) => sum + (goal.state.tries ?? 0), 0);
  }

  #update(chosen = this.#winner): void {
    const { goal, workspace, status } = this.#lead;
    const { attempts: record, messages = [] } = goal.state;
    if (!record) return;
    const states = this.attempts.map((attempt) => attempt.goal.state);
    for (const { summary, goal, checked } of this.attempts) {
      const last = checked ?? goal.state.rounds.at(-1);
      summary.rounds = Math.max(summary.rounds, goal.state.rounds.length - 1);
      summary.failures = last ? failuresIn(last) : 0;
    }
    const hasWork = ({ goal: { state } }: Attempt) => state.rounds.length > 1 && !state.rounds.at(-1)?.unchanged;
    const best = chosen ?? bestOf(this.attempts, hasWork);
    const told = [...new Set([...messages, ...states.flatMap((state) => state.messages ?? [])])];
    replaceWork(goal.state, workOf(best, workspace.root));
    Object.assign(goal.state, {
      tries: this.#triesOfGone + this.#tries(),
      messages: told.length > 0 ? told : undefined,
    });
    addRefusals(
      goal.state,
      states.flatMap(({ refused }) => refused),
    );
    record.best = { number: best.summary.number, start: best.goal.state.snapshots.start };
    status.round = best.status.round;
    const plan = planReader(best.workspace.cwd);
    status.tasks = () => plan()?.tasks;
  }
}

/** `Promise.all`, but nothing is still at work when it rejects. */
async function whenAllEnd<Result>(jobs: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}
