import { defineTool, type Hooks, type Tool, type ToolOutput, type TurnComplete, Type } from "@pi2/agent-core";
import type { CheckoutGuard } from "./guard/verifier.ts";
import type { GoalAgent } from "./ports.ts";
import { BLOCKED_TOOL } from "./prompts.ts";
import { addRefusals, type GoalState } from "./state.ts";

const MAX_WORDS_CHARS = 8000;

const TRY_ANOTHER_WAY =
  "The goal goes on for now, since no call of yours was refused. Try another way with what you have. If there is none, call this again and the goal will end.";

/** What a turn reads and adds to. */
export type TurnRecord = Pick<GoalState, "refused" | "asked">;

interface GoalTurnOptions {
  record: TurnRecord;
  guard: CheckoutGuard;
  signal: AbortSignal;
  hooks?: readonly Hooks[];
  tools?: readonly Tool[];
}

/** The connections that the sandbox refused to a command. */
function refusedHosts({ details }: ToolOutput) {
  const listed = Array.isArray(details?.refused) ? details.refused : [];
  return listed.filter(
    (one): one is { host: string; reason: string; remedy?: string } => typeof Object(one).host === "string",
  );
}

/** One turn under the guard. Refusals go into `record`. If the model is `blocked`, `text` is its reason. */
export async function goalTurn(
  agent: GoalAgent,
  prompt: string,
  { record, guard, signal, hooks = [], tools = [] }: GoalTurnOptions,
): Promise<TurnComplete & { blocked: boolean; calls: number }> {
  let blockedBy: string | undefined;
  let wasRefused = record.refused.length > 0;
  let step = 0;
  let calls = 0;
  let askedInStep: number | undefined;

  const reportBlocked = defineTool({
    name: BLOCKED_TOOL,
    description:
      "End the goal because you cannot go on without something from the user: a permission, a credential, a decision, or a locked file or failing test that is itself wrong.",
    parameters: Type.Object({ reason: Type.String({ description: "What you need, why, and what you tried" }) }),
    effects: () => [],
    execute({ reason }) {
      // Two calls in one reply are one report: the model has not seen the answer yet.
      if (!wasRefused && (!record.asked.includes("another way") || askedInStep === step)) {
        record.asked = [...new Set([...record.asked, "another way" as const])];
        askedInStep = step;
        return TRY_ANOTHER_WAY;
      }
      blockedBy = reason;
      return "Reported. Nothing more is needed from you.";
    },
  });

  const own: Hooks = {
    name: "tamper guard",
    beforeToolCall({ name, effects }, { denied }) {
      calls++;
      const refusal = effects.map(guard.refusalOf).find(Boolean);
      wasRefused ||= denied.length > 0 || refusal !== undefined;
      if (!refusal) return undefined;
      addRefusals(record, [{ tool: name, ...refusal }]);
      return { block: refusal.reason };
    },
    afterToolResult({ call, output }) {
      const hosts = refusedHosts(output);
      wasRefused ||= hosts.length > 0;
      addRefusals(
        record,
        hosts.map(({ host, reason, remedy }) => ({
          tool: call.name,
          reason: `The sandbox refused ${host}: ${reason}.`,
          remedy,
        })),
      );
    },
    afterStep() {
      step++;
      return blockedBy === undefined
        ? {}
        : { stop: { outcome: "stuck", reason: "The model says that it is blocked." } };
    },
  };

  const turn = await agent.turn(prompt, { signal, hooks: [own, ...hooks], tools: [reportBlocked, ...tools] });
  addRefusals(
    record,
    turn.denied.map(({ name, reason, remedy }) => ({ tool: name, reason, remedy })),
  );
  return {
    ...turn,
    text: (blockedBy ?? turn.text).slice(0, MAX_WORDS_CHARS).toWellFormed(),
    blocked: blockedBy !== undefined,
    calls,
  };
}
