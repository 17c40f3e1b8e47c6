import type { AgentSetup, Hooks } from "@pi2/agent-core";
import type { Extension, ExtensionHost, ParentCall } from "../runtime/extension.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { AgentSpans } from "./agent-spans.ts";
import { GoalSpans } from "./goal-spans.ts";
import { type Opening, operation, Span } from "./span.ts";
import { TraceLog } from "./trace-log.ts";

/** Traces every agent of a session. A child agent's spans nest in its parent's. */
export function tracer({ setup, notify, on }: ExtensionHost): Extension {
  const log = new TraceLog(setup, notify);
  /** By an agent's setup, which is all that a hook sees of its agent. */
  const agents = new WeakMap<AgentSetup, AgentSpans>();
  const goal = new GoalSpans(openTrace);
  let session: Runtime | undefined;
  let latest: { span: Span; command?: AbortSignal } | undefined;
  on((event) => goal.onEvent(event));

  function openTrace(opening: Opening): Span {
    const { id: sessionId = "", path } = session?.conversation.journal ?? {};
    const span = new Span({ log, project: setup.places.root, sessionId, keepsText: Boolean(path) }, opening);
    latest = { span, command: session?.lock.signal };
    return span;
  }

  function enclosing(parentCall: ParentCall | undefined): Span | undefined {
    if (latest?.command !== session?.lock.signal) goal.abandon();
    if (!parentCall) return goal.current;
    const parent = agents.get(parentCall.parent.setup);
    return (parentCall.callId === undefined ? undefined : parent?.calls.get(parentCall.callId)) ?? parent?.turn;
  }

  const hooks: Hooks = {
    name: "traces",
    beforeTurn(_, context) {
      const spans = agents.get(context.setup);
      if (spans) spans.signal = context.signal;
    },
    onRequestError: ({ error }, context) => agents.get(context.setup)?.requestFailed(error),
  };
  const cutShort = () => latest?.span.end({ status: "aborted" });

  return {
    watch(agent, runtime, parentCall) {
      session = runtime.checkout?.owner ?? runtime;
      const name = roleOf(runtime, parentCall);
      const attributes = { "gen_ai.agent.name": name, "pi2.task": runtime.checkout?.taskId };
      const spans = new AgentSpans(agent, (text) => {
        const opening = operation("invoke_agent", name, attributes, text);
        const within = enclosing(parentCall);
        return within ? new Span(within, opening) : openTrace(opening);
      });
      agents.set(agent.setup, spans);
      const summarised = parentCall && parentCall.callId === undefined && agents.get(parentCall.parent.setup);
      if (summarised) summarised.summariser = spans;
    },
    hooks: () => [hooks],
    childHooks: () => [hooks],
    dispose: async () => cutShort(),
    kill: cutShort,
  };
}

function roleOf({ checkout }: Runtime, parentCall: ParentCall | undefined): string {
  if (parentCall) return parentCall.callId === undefined ? "summariser" : "sub-agent";
  return checkout?.taskId === undefined ? "pi2" : "worker";
}
