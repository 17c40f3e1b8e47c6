// How the agents of a session are put together from the layers.
import {
  Agent,
  type AgentOptions,
  type AgentSetup,
  Compaction,
  type Entry,
  type Hooks,
  type Journal,
  subAgentTool,
  type Tool,
} from "@pi2/agent-core";
import { forwardSpend, turnWindow } from "@pi2/agent-core/internal";
import { oneOf } from "@pi2/ai/text";
import { checkpointHooks } from "@pi2/session";
import { isMcpTool } from "../config/mcp-files.ts";
import { rememberEndpoint } from "../models/choices.ts";
import { failureAdvice } from "../models/failure-advice.ts";
import { LOCAL_SERVERS } from "../models/local-servers.ts";
import { cleanResults } from "../setup/secrets.ts";
import { callReminder } from "./call-reminder.ts";
import { checkReminder } from "./check-reminder.ts";
import type { ParentCall } from "./extension.ts";
import { deeperInstructions } from "./instructions.ts";
import { isPromoted, MINIMAL_PROMPT, promotion } from "./minimal-start.ts";
import { readReminder } from "./read-reminder.ts";
import type { Runtime } from "./runtime.ts";
import { changeNotes, firstSituation, situationText } from "./situation.ts";
import { systemPrompt } from "./system-prompt.ts";
import { hasAudience, isUserTool, userTools } from "./user-tools.ts";

/** The session's own agent. Its hooks run in this order. */
export function leadAgent(runtime: Runtime, history: Entry[], journal: Journal): Agent {
  const { setup, router, options, conversation, checkout } = runtime;
  const { temperature, maxTokens, maxCalls, memory } = setup.config;
  const hooks: Hooks[] = [
    ...router.hooks(),
    promotion({
      pending: () => router.plan.minimal && !isPromoted(conversation.agent.state.custom),
      trigger: () => router.choices.promote,
      promptAndTools: () => promptAndTools(runtime, conversation.agent.state.custom),
    }),
    ...(memory?.window ? [turnWindow(memory.window)] : []),
    conversation.compaction,
    firstSituation(runtime, () => promptAndTools(runtime, conversation.agent.state.custom).system),
    changeNotes(runtime),
    { name: "job news", beforeRequest: () => ({ say: runtime.toolbox.takeJobNews().join("\n") }) },
    deeperInstructions(runtime),
    callReminder(runtime),
    readReminder(runtime),
    checkReminder(runtime),
    ...runtime.extensions.hooks(runtime),
    ...(options.hooks ?? []),
    // After the hooks that can change a call, so that they see what it will really write. A checkout has git instead.
    ...(checkout ? [] : [checkpointHooks(conversation.snapshots, { jobs: runtime.toolbox.jobs })]),
    ...finalHooks(runtime),
    cleanResults(runtime.toolbox.redactor),
    {
      name: "resuming",
      beforeTurn: () => void (conversation.journal.path && rememberEndpoint(router.choices, setup.places)),
      afterTurn: () => conversation.journal.sync(),
    },
  ];
  return new Agent({
    ...router.first,
    ...promptAndTools(runtime, history),
    temperature,
    maxTokens,
    hooks,
    history,
    journal,
    // It goes into a header, and a client of the server chooses its own.
    conversationId: conversation.journal.id.replace(/[^\w-]/g, "_").slice(-64),
    maxCalls: options.maxCalls ?? maxCalls,
    policy: runtime.toolbox.policy,
    drained: options.drained,
  });
}

export function newCompaction(runtime: Runtime, parent = () => runtime.conversation.agent): Compaction {
  return new Compaction({
    ...runtime.setup.config.compaction,
    createAgent: (options) => childAgent(runtime, { parent: parent() }, options),
    howToEnlarge: (provider) => LOCAL_SERVERS[provider]?.enlarge,
  });
}

/** All the tools that the session could offer. */
export function allTools(runtime: Runtime): Tool[] {
  const { toolbox, options, router } = runtime;
  const first = router.plan.minimal ? toolbox.minimalTools : [];
  const all = [
    ...toolbox.tools,
    spawnTool(runtime),
    ...userTools(runtime),
    ...runtime.extensions.tools(runtime),
    ...(options.extraTools ?? []),
  ];
  // A tool that replaces another takes its place in the order.
  const others = [...new Map(all.map((tool) => [tool.name, tool])).values()];
  return [...first, ...others.filter((tool) => !first.some(({ name }) => name === tool.name))];
}

/** The system prompt and the tools, for a conversation that has these entries. */
export function promptAndTools(runtime: Runtime, entries: readonly Entry[]): { system: string; tools: Tool[] } {
  const { setup, router, toolbox } = runtime;
  const { minimal } = router.plan;
  const all = allTools(runtime);
  const wanted = wantedTools(runtime, all);
  const offered = (tools: Tool[]) => tools.filter((tool) => wanted.includes(tool.name) && hasAudience(runtime, tool));
  if (minimal && !isPromoted(entries)) return { system: MINIMAL_PROMPT, tools: offered(toolbox.minimalTools) };
  const own = systemPrompt(
    router.choices,
    setup.places,
    runtime.conversation.instructions,
    situationText(entries),
    minimal ? MINIMAL_PROMPT : undefined,
  );
  const system = [own, ...runtime.extensions.system(runtime)].join("\n\n");
  return { system: setup.redactor.redact(system), tools: [...offered(all), ...runtime.conversation.turnTools] };
}

/** The session's `tools` setting filters all tools. The config's key filters only the built-in ones. */
function wantedTools(runtime: Runtime, all: Tool[]): string[] {
  const { setup, toolbox } = runtime;
  const { choices } = runtime.router;
  const names = all.map(({ name }) => name);
  const listed = (choices.tools ?? setup.config.tools)?.map((name) =>
    isMcpTool(name) ? name : oneOf("tool", name, names),
  );
  if (!listed || choices.tools) return listed ?? names;
  const builtIn = [...toolbox.tools, ...toolbox.minimalTools, spawnTool(runtime), ...userTools(runtime)].map(
    ({ name }) => name,
  );
  return names.filter((name) => listed.includes(name) || !builtIn.includes(name));
}

/** For every agent. They come last, when the model for a request, or its failure, is settled. */
function finalHooks({ ledger, setup, router }: Runtime): Hooks[] {
  return [ledger, failureAdvice(setup, () => router.plan.first.provider === undefined)];
}

/** A summariser or a sub-agent. */
export function childAgent(runtime: Runtime, parentCall: ParentCall, { hooks = [], ...options }: AgentOptions): Agent {
  const agent = new Agent({
    ...options,
    hooks: [
      runtime.router.fallbackChain(),
      ...hooks,
      ...runtime.extensions.childHooks(runtime),
      ...finalHooks(runtime),
      ...runtime.conversation.childHooks(),
    ],
  });
  runtime.extensions.watch(agent, runtime, parentCall);
  return agent;
}

/** `role` is how a sub-agent that the user has defined differs from its parent. */
export function spawnTool(runtime: Runtime, role: Partial<AgentSetup> & { keeps?(tool: Tool): boolean } = {}): Tool {
  const { keeps = () => true, ...setup } = role;
  return subAgentTool({
    tools() {
      const all = runtime.conversation.agent.setup.tools ?? [];
      // `job` goes with `bash`, which sends the model to it. Alone, it could still type into the parent's jobs.
      const bash = all.find(({ name }) => name === "bash");
      return all.filter((tool) => !isUserTool(tool) && keeps((tool.name === "job" && bash) || tool));
    },
    create({ hooks = [], ...limits }, { readOnly, callId }) {
      const own = runtime.conversation.journal.child();
      const parentCall = { parent: runtime.conversation.agent, callId };
      const agent: Agent = childAgent(runtime, parentCall, {
        ...runtime.conversation.agent.setup,
        ...setup,
        ...limits,
        hooks: [...hooks, newCompaction(runtime, () => agent), changeNotes(runtime)],
        policy: readOnly ? runtime.toolbox.policy.readOnly : undefined,
        journal: forwardSpend(runtime.conversation.agent, own),
      });
      return { agent, close: () => own.close() };
    },
  });
}
