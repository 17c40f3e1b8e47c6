import { setTimeout as sleep } from "node:timers/promises";
import type { Stop } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { UsageError } from "@pi2/ai/text";
import type { GoalEnd, StoredGoal } from "@pi2/goal";
import { BaselineError } from "@pi2/goal/internal";
import { collectGoal, goalEnd, Status, sendGoal, workflowOf } from "@pi2/goal/internal/remote";
import type { GoalState, RunResult } from "@pi2/goal/workflow";
import { isMcpTool } from "../config/mcp-files.ts";
import { allTools } from "../runtime/assembly.ts";
import type { Recipient } from "../runtime/conversation.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Cluster, GoalCluster } from "../session/goal-cluster.ts";
import { commandEnvironment } from "../setup/secrets.ts";
import { confinementOf } from "./agents.ts";

const POLL_MS = 500;
const MAX_SILENCES = 2;
const NO_WORKER =
  "No worker answers. The goal waits for one of the same version of pi2: pi2-worker --cluster HOST:PORT";
const NO_MESSAGES = "A goal on a cluster takes no messages. Stop it, and start it again with that in its text.";

const stopOf = ({ reason }: AbortSignal) => (reason as { stop?: Stop } | undefined)?.stop;
const isFinal = (error: unknown) => (error as { final?: boolean }).final === true;

/** Starts the goal's workflow on its cluster, unless one is under way, and follows it to its end. */
export async function runOnCluster(runtime: Runtime, goal: StoredGoal): Promise<GoalEnd> {
  const status = new Status(goal.state, (event) => runtime.bus.emit(event));
  const { goalCluster: given, provider, model, reasoning, endpoint } = runtime.options;
  const address = goal.state.remote?.address ?? given?.address;
  const resume = `pi2 resume ${goal.id}`;
  if (!given || !address) throw new UsageError(`That goal runs on a cluster. Go on with it by: ${resume}`);
  const project = { root: runtime.setup.places.root, env: commandEnvironment(runtime.setup), status };
  requireNoKey(runtime, goal.state);
  if (endpoint) status.say("Each worker has its own endpoint, so -e does nothing here. Give it to pi2-worker.");

  const cluster = await given.connect(address);
  const takeMessages = refuseMessages(runtime);
  try {
    runtime.lock.signal.throwIfAborted();
    if (!goal.state.remote) await sendGoal(goal, project, { address, remote: given.remote ?? "", model: {} });
    const run = goal.state.remote as NonNullable<GoalState["remote"]>;
    if (goal.state.outcome) Object.assign(run, { resumeCount: run.resumeCount + 1, started: false });
    const id = workflowOf(run);
    if (run.started) status.say(`Attaching to ${id}. It keeps the limits and the model that it was started with.`);
    else {
      if (!endpoint && (provider || model)) run.model = { provider, model };
      run.model.reasoning = reasoning ?? run.model.reasoning;
      goal.save({ outcome: undefined, confinement: confinementForWorkers(runtime) });
      await cluster.start(id, goal.state, given.maxTimeMs).catch((error: unknown) => {
        throw new UsageError(`${messageOf(error)} Put that right, then: ${resume}`);
      });
      goal.save({ remote: { ...run, started: true } });
      status.say(`Started ${id} on ${address}. You can close this terminal; Ctrl-C cancels the goal.`);
    }
    const result = await follow(runtime, cluster, { id, resume }, given).catch((error: unknown) => {
      // The run is gone for good, so the next resume starts from what is known here.
      if (isFinal(error)) goal.save({ outcome: "failed" });
      throw error;
    });
    const report = await collectGoal(goal, project, result);
    if (result.state.rounds.length === 0 && report.outcome === "failed") throw new BaselineError(goal, report.reason);
    return goalEnd(report);
  } finally {
    takeMessages();
    await cluster.close();
  }
}

/** No worker would read one. What was sent before stays queued, and is reported. Returns the function that ends this. */
function refuseMessages({ conversation }: Runtime): () => void {
  const own = conversation.recipient;
  let isRefusing = false;
  const steer: Recipient["steer"] = (input) => {
    if (isRefusing) throw new UsageError(NO_MESSAGES);
    own.steer(input);
  };
  const end = conversation.sendMessagesTo({
    steer,
    followUp: steer,
    takeBack: () => own.takeBack(),
    abort: (stop) => own.abort(stop),
    get state() {
      return own.state;
    },
  });
  isRefusing = true;
  return end;
}

/** Workers have configs of their own, so the deny rules of this one, and of the project's, go with the goal. */
function confinementForWorkers(runtime: Runtime): GoalState["confinement"] {
  const { deny, ...rest } = confinementOf(runtime);
  const tools = allTools(runtime).map(({ name }) => name);
  // A config may name tools that only some sessions have, which a rule that is given outright may not.
  const applies = (rule: string) =>
    /[(*]/.test(rule) || isMcpTool(rule) || tools.some((name) => name.toLowerCase() === rule.toLowerCase());
  const own = runtime.permissions.rules.in(runtime.setup.places.root).deny;
  return { ...rest, deny: [...new Set([...deny, ...own.filter(applies)])] };
}

/** The cluster stores the goal as it is given. */
function requireNoKey({ setup }: Runtime, { spec }: GoalState): void {
  const text = JSON.stringify(spec);
  if (setup.redactor.redact(text) !== text)
    throw new UsageError("The goal or one of its commands holds a key, which the cluster would store. Take it out.");
}

async function follow(
  runtime: Runtime,
  cluster: Cluster,
  { id, resume }: { id: string; resume: string },
  given: GoalCluster,
): Promise<RunResult> {
  const { bus } = runtime;
  const { signal } = runtime.lock;
  const over = new AbortController();
  const pause = () => sleep(POLL_MS, undefined, { signal: over.signal }).catch(() => {});
  let trouble: string | undefined;
  const notify = (message?: string) => {
    if (message && message !== trouble && !over.signal.aborted) bus.emit({ type: "notice", message });
    trouble = message;
  };
  /** Outlasts an outage of the cluster. */
  async function persist<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    for (;;) {
      try {
        return await ask();
      } catch (error) {
        if (isFinal(error) || over.signal.aborted) throw error;
        notify(`${messageOf(error)} Trying again.`);
        await pause();
      }
    }
  }

  let [seen, shown, silences] = [0, "", 0];
  async function watch(): Promise<void> {
    for (; !over.signal.aborted; await pause()) {
      const view = await persist(() => cluster.view(id, seen));
      if (over.signal.aborted) return;
      notify(view ? view.retryReason : NO_WORKER);
      silences = view ? 0 : silences + 1;
      for (const event of view?.said ?? []) bus.emit(event);
      seen += view?.said.length ?? 0;
      const now = JSON.stringify([seen, view?.now]);
      if (view?.now && now !== shown) bus.emit(view.now);
      shown = now;
    }
  }

  async function interruption(): Promise<never> {
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve, { once: true }));
    if (!given.cancels() && stopOf(signal)?.outcome !== "limit") {
      notify(`The goal goes on in the cluster. To see it again: ${resume}`);
      throw new Error("Detached.");
    }
    notify("Cancelling. The workers are stopping their commands and saving their work.");
    await persist(() => cluster.cancel(id));
    // Only a worker can end the run.
    for (silences = 0; silences < MAX_SILENCES && !over.signal.aborted; ) await pause();
    notify(`The goal is cancelled, and ends as soon as a worker is there. To collect its work: ${resume}`);
    throw new Error("Detached.");
  }

  try {
    // Whatever keeps it from being watched also shows in the result.
    watch().catch(() => {});
    const result = await Promise.race([persist(() => cluster.result(id)), interruption()]);
    for (const event of result.said.slice(seen)) bus.emit(event);
    return { ...result, ending: (result.ending.outcome === "aborted" && stopOf(signal)) || result.ending };
  } finally {
    over.abort();
  }
}
