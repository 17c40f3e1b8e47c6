import type { JsonObject } from "@pi2/ai";
import { Type } from "@sinclair/typebox";
import { type Agent, type AgentOptions, sharedWith } from "./agent.ts";
import type { Policy } from "./ports.ts";
import { clipToTokens } from "./tokens.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

const NAME = "spawn_agent";
const MAX_CALLS = 50;
const MAX_REPORT_TOKENS = 8000;

const ONLY_READING: Policy = {
  check: ({ effects }) =>
    effects.every(({ kind }) => kind === "read")
      ? { allowed: true }
      : { allowed: false, reason: "This agent may only read." },
};

export interface SubAgentOptions {
  /** The parent's tools as they are now. */
  tools(): readonly Tool[];
  /**
   * Makes the agent from `options`, a model and a system prompt. Give all the same prompt, so that they share a cache
   * prefix. Every call also passes the parent's own hooks and policy.
   */
  create(
    options: Pick<AgentOptions, "tools" | "maxCalls" | "hooks" | "journal" | "policy">,
    task: { readOnly: boolean; callId: string },
  ): {
    agent: Agent;
    close?(): void;
  };
}

/** Hands a task to an agent with a fresh context. That one cannot hand it on. */
export function subAgentTool({ tools, create }: SubAgentOptions): Tool {
  return defineTool({
    name: NAME,
    description:
      "Give a self-contained task to an agent that sees only your text, and get its report. Several with read_only run in parallel.",
    parameters: Type.Object({ task: Type.String(), read_only: Type.Optional(Type.Boolean()) }),
    // It does nothing itself; each of its calls is judged when it comes.
    effects: () => [],
    runsAlone: ({ read_only }) => !read_only,

    async execute({ task, read_only: readOnly = false }, context) {
      const lent = () => tools().flatMap((tool) => (tool.name === NAME ? [] : asParentCall(tool, context, readOnly)));
      const { agent, close } = create(
        {
          ...(context.turn && sharedWith(context.turn)),
          tools: lent(),
          maxCalls: MAX_CALLS,
          policy: readOnly ? ONLY_READING : undefined,
        },
        { readOnly, callId: context.callId },
      );
      agent.on((event) => {
        if (event.type === "tool_start") context.progress(`${event.name} ${inBrief(event.input)}\n`);
        // A call may have given the parent more tools, as a search for them does.
        else if (event.type === "tool_end") agent.configure({ tools: lent() });
        else if (event.type === "recover" || event.type === "notice") context.progress(`${event.message}\n`);
      });
      const brief = `${task}\n\n${readOnly ? "Change nothing. " : ""}Another agent gave you this task, and sees only your last message: make that a complete report.`;
      const { outcome, text, reason } = await agent.run(brief, { signal: context.signal }).finally(close);
      const report = clipToTokens(
        text,
        Math.min(MAX_REPORT_TOKENS, (context.model.contextWindow ?? Number.POSITIVE_INFINITY) / 4),
      );
      return {
        content: outcome === "done" ? report : `${report}\n[The agent did not finish. ${reason}]`.trim(),
        isError: outcome !== "done",
      };
    },
  });
}

function inBrief(input: object): string {
  const words = Object.values(input)
    .flat()
    .filter((value) => typeof value === "string");
  return words.join(" ").slice(0, 120).replace(/\s+/g, " ").toWellFormed();
}

/** Wraps a tool to run as a call of the parent's, so that the parent's permissions, checkpoints and limits apply. */
function asParentCall(tool: Tool, parent: ToolContext, readOnly: boolean): Tool {
  return {
    ...tool,
    execute: (input, { policy }) =>
      parent.callTool(tool.name, input as JsonObject, {
        asAgent: true,
        // The agent's own policy has seen neither what a hook makes of this call, nor the calls that it leads to.
        within: readOnly ? (policy ?? ONLY_READING) : undefined,
      }),
  };
}
