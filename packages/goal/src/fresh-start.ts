// A model that has made no progress gets an account of its rounds in place of their history.
import type { Hooks, PlannedCall } from "@pi2/agent-core";
import { measureContext } from "@pi2/agent-core/internal";
import { type Message, textOf, type UserMessage } from "@pi2/ai";
import { oneLine } from "@pi2/ai/text";
import { isRoundPrompt } from "./prompts.ts";
import type { GoalState } from "./state.ts";

const MAX_STEPS = 6;
const MAX_STEP_CHARS = 160;
const MAX_WORDS_CHARS = 500;

export const startsAfresh = ({ spec, advice }: GoalState) => advice.includes("replan") && spec.freshStart !== false;

/** Notes the edits and commands of a turn. `account` gives the last of them, and the model's last words. */
export function noteSteps(): { hooks: Hooks; account(words: string): string } {
  const [edits, commands] = [new Set<string>(), new Set<string>()];
  const brief = ({ name, input }: PlannedCall) =>
    oneLine(`${name} ${[input.path, input.new_string ?? input.content].filter(Boolean).join(": ")}`, MAX_STEP_CHARS);
  return {
    hooks: {
      name: "steps tried",
      afterToolResult({ call, output: { isError } }) {
        const failed = isError ? " (failed)" : "";
        const run = call.effects.find((effect) => effect.kind === "run");
        if (run) commands.add(`$ ${oneLine(run.command, MAX_STEP_CHARS)}${failed}`);
        else if (call.effects.some(({ kind }) => kind === "write")) edits.add(brief(call) + failed);
      },
    },
    account(words) {
      const steps = [...[...edits].slice(-MAX_STEPS), ...[...commands].slice(-MAX_STEPS)];
      const lines = steps.length > 0 ? steps : ["No edit and no command."];
      return [...lines, ...(words.trim() ? [`It said: ${oneLine(words, MAX_WORDS_CHARS)}`] : [])].join("\n");
    },
  };
}

const isFromUser = (message: Message) => message.role === "user" && !message.generated && !message.injected;

/** With `clear`, the turn starts without the goal's earlier rounds. The log keeps them, as it does for a compaction. */
export function freshStart(state: GoalState, clear: boolean): Hooks {
  let isFirst = true;
  return {
    name: "fresh start",
    async beforeTurn(prompt, context) {
      // A message that comes as the turn ends starts another.
      if (!isFirst) return;
      isFirst = false;
      const { conversation, setup } = context;
      const earlier = conversation.messages.slice(0, conversation.messages.lastIndexOf(prompt));
      // A parallel goal logs its own text as a message.
      if (state.rounds.length === 1) state.followsConversation ||= earlier.some(({ role }) => role === "assistant");
      const messages = clear ? [...keptOf(earlier, state), prompt] : conversation.messages;
      if (messages.length === conversation.messages.length) return;
      const before = measureContext(conversation, setup).total;
      await context.record({ type: "compaction", method: "trimmed", messages, turns: conversation.turns });
      const after = measureContext(conversation, setup).total;
      context.emit({ type: "compaction", method: "trimmed", tokens_before: before, tokens_after: after });
    },
  };
}

/** The conversation that led to the goal, which its text may refer to, and all that the user has written since. */
function keptOf(messages: readonly Message[], { followsConversation }: GoalState): Message[] {
  const isRound = (message: Message, round?: number) =>
    message.role === "user" && isRoundPrompt(textOf(message), round);
  const first = messages.findLastIndex((message) => isRound(message, 1));
  // Without the first round, a compaction has put a recap in its place, or this conversation began at a resume.
  const hasRecap = (messages[0] as UserMessage | undefined)?.injected;
  const resumedAt = messages.findIndex((message) => isRound(message));
  const start = first >= 0 ? first : hasRecap ? Number(followsConversation === true) : resumedAt;
  return start < 0 ? [...messages] : [...messages.slice(0, start), ...messages.slice(start).filter(isFromUser)];
}
