// What the user sends to a running goal is part of what was asked, so it must outlast a compaction and a resume.
import type { Hooks } from "@pi2/agent-core";
import { textOf } from "@pi2/ai";
import { GoalError } from "./errors.ts";
import type { GoalAgent } from "./ports.ts";
import type { GoalState } from "./state.ts";
import type { StoredGoal } from "./stored-goal.ts";

const MAX_MESSAGES = 20;
const MAX_MESSAGE_CHARS = 2000;

const clipped = (text: string) => text.slice(0, MAX_MESSAGE_CHARS).toWellFormed();

function keep(state: GoalState, sent: readonly string[]): void {
  if (sent.length > 0)
    state.messages = [...new Set([...(state.messages ?? []), ...sent.map(clipped)])].slice(-MAX_MESSAGES);
}

/** Stores the user's answer to a blocked goal, for its resume. */
export function keepAnswer(goal: StoredGoal, text: string): Promise<void> {
  return goal.store.whileLocked(goal, async () => {
    if (goal.outcome !== "blocked") throw new GoalError(`The goal ${goal.id} is not blocked, so it awaits no answer.`);
    if (goal.state.remote)
      throw new GoalError("A goal on a cluster takes no answer. Start it again with that in its text.");
    // Unlike a message that steers, the model would never read the rest.
    if (text.length > MAX_MESSAGE_CHARS)
      throw new GoalError(`An answer can have ${MAX_MESSAGE_CHARS} characters. Put more in a file, and name that.`);
    keep(goal.state, [text]);
    goal.save();
  });
}

/** For the goal's own agent, which gets the messages themselves. */
export function keepMessages(state: GoalState): Hooks {
  return {
    name: "messages to the goal",
    beforeRequest(_, { conversation: { messages } }) {
      const sinceReply = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
      keep(
        state,
        sinceReply.flatMap((message) => (message.role === "user" && message.steering ? textOf(message) : [])),
      );
    },
  };
}

/** For one worker of a parallel goal. The messages stay queued for the lead, since some tasks may be finished. */
export function tellWorker(state: GoalState, lead: GoalAgent, mask = (text: string) => text): Hooks {
  const told = new Set<string>();
  function news() {
    keep(state, lead.queuedMessages?.().map(mask) ?? []);
    const untold = (state.messages ?? []).filter((text) => !told.has(text));
    for (const text of untold) told.add(text);
    const lines = untold.map((text) => `The user has added to the goal: ${mask(text)}`);
    return lines.length > 0
      ? { say: `${lines.join("\n\n")}\n\nHeed that as far as it bears on your task.` }
      : undefined;
  }
  return {
    name: "messages to a worker",
    beforeRequest: news,
    // One that came during its last reply makes the turn go on.
    afterStep: ({ results }) => (results.length === 0 ? news() : undefined),
  };
}
