import type { Effect, Hooks } from "@pi2/agent-core";
import { UsageError } from "@pi2/ai/text";
import type { GoalAgent, GoalSpec } from "@pi2/goal";
import { waitOutOutages } from "@pi2/goal/internal";
import type { GoalState } from "@pi2/goal/workflow";
import { inFreshSandbox } from "../permissions/fresh-sandbox.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { explainHidden, holdoutSecrecy, keepGitFromHiddenFiles } from "./holdouts.ts";
import { openReviewer } from "./reviewer.ts";

/** Checks an effect that belongs to no tool against the session's policy. Resolves to the reason if it is refused. */
async function whyRefused({ toolbox }: Runtime, effect: Effect, signal: AbortSignal): Promise<string | undefined> {
  const { kind: _, ...input } = effect;
  const verdict = await toolbox.policy.check({ id: "goal", name: "goal", input, effects: [effect] }, signal);
  return verdict.allowed
    ? undefined
    : [verdict.reason, verdict.remedy && `To allow it: ${verdict.remedy}`].filter(Boolean).join(" ");
}

export async function requirePermitted(runtime: Runtime, effects: Effect[], signal: AbortSignal): Promise<void> {
  for (const effect of effects) {
    const refusal = await whyRefused(runtime, effect, signal);
    if (refusal) throw new UsageError(refusal);
  }
}

/** The commands that a goal runs itself. */
export function commandsOf(
  { until = [], holdout = [], setup, onFinish }: Partial<GoalSpec>,
  runtime: Runtime,
): Effect[] {
  const { cwd } = runtime.setup.places;
  return [
    ...[...until, ...holdout].map((command) => ({ kind: "run", command, cwd }) as const),
    ...[setup, onFinish].flatMap((command) =>
      command ? ({ kind: "run", command, cwd, unconfined: true } as const) : [],
    ),
  ];
}

export function confinementOf({ permissions, options }: Runtime): GoalState["confinement"] {
  return {
    mode: permissions.mode,
    deny: [...(options.deny ?? [])],
    sandbox: options.sandbox,
    network: options.sandboxNetwork,
  };
}

/** Logs the goal as a message, so that a session whose work is done in checkouts has a file and a title. */
export function logGoalMessage({ conversation, toolbox }: Runtime, goal: string): Promise<void> {
  return conversation.agent.record({
    type: "message",
    message: { role: "user", content: [{ type: "text", text: toolbox.redactor.redact(`Goal: ${goal}`) }] },
  });
}

interface AgentOptions {
  spec: GoalSpec;
  /** Private to the goal. */
  folder: string;
  /** For the agent, and for its sub-agents and summaries. */
  hooks?: Hooks[];
  close(): Promise<void>;
}

/** A runtime as a goal's agent. It keeps the model that it has escalated to from turn to turn. */
export function goalAgent(runtime: Runtime, { spec, folder, hooks: shared = [], close }: AgentOptions): GoalAgent {
  const { router, setup, toolbox, conversation } = runtime;
  const ours = [...shared, ...(spec.holdout.length > 0 ? [holdoutSecrecy(setup.places.data)] : [])];
  const removeHooks = conversation.useChildHooks(() => [waitOutOutages(), ...shared]);
  const release = router.hold();
  const earlierJobs = new Set(toolbox.jobs());

  return {
    exec: toolbox.exec,
    inFreshSandbox: (work) => inFreshSandbox(runtime, folder, work),
    sandboxCause: async (failure, signal) =>
      (await import("./sandbox-causes.ts")).sandboxCause(runtime, folder, failure, signal),
    snapshots: runtime.conversation.snapshots,
    whyRefused: (command, signal) => whyRefused(runtime, { kind: "run", command, cwd: setup.places.cwd }, signal),
    async mayRead(path, signal) {
      const call = { id: "goal", name: "goal", input: { path }, effects: [{ kind: "read", path } as const] };
      return (await toolbox.policy.readOnly.check(call, signal)).allowed;
    },
    hide: (paths) => runtime.permissions.hide(runtime, paths),
    openReviewer: (request) => openReviewer(runtime, request),
    hasMessages: () => conversation.agent.state.queued.steering.length > 0,
    queuedMessages: () => conversation.agent.state.queued.steering,
    canEscalate: () => router.nextRung() !== undefined,

    useModel: (name) => router.startWith(name),
    // Seatbelt has no loopback of its own.
    hasOwnPorts: async () => process.platform === "linux" && (await toolbox.sandboxLimits())?.network === false,

    escalate() {
      const route = router.climb();
      if (route)
        runtime.bus.emit({
          type: "escalate",
          model: route.model.info.model,
          reasoning: route.reasoning ?? null,
          why: "no progress",
        });
    },

    async stopJobs() {
      await Promise.all(toolbox.jobs().map((job) => earlierJobs.has(job) || toolbox.stopJob(job.id)));
    },

    turn: (prompt, { signal, hooks, tools }) =>
      conversation.withTools(tools, async () => {
        // The prompt may quote a diff of any file.
        await toolbox.redactor.source?.findFor([{ kind: "unknown" }], "after");
        const options = { signal, hooks: [...ours, ...hooks], generated: true };
        await keepGitFromHiddenFiles(runtime, signal);
        const turn = await conversation.agent.run(toolbox.redactor.redact(prompt), options);
        return { ...turn, denied: turn.denied.map((call) => explainHidden(call, runtime)) };
      }),

    async close() {
      release();
      runtime.permissions.hide(runtime, []);
      removeHooks();
      await close();
    },
  };
}
