import { type Message, textOf } from "@pi2/ai";
import type { AgentFactory } from "../agent.ts";
import { type CompactionMethod, opensTurn } from "../conversation.ts";
import type { HookContext } from "../hooks.ts";
import { clipToTokens, tokensIn } from "../tokens.ts";
import { isRecap, nextRecap, recapMessage } from "./recap.ts";
import { excerptsOf, summarise } from "./summarise.ts";

export interface ShrinkOptions {
  /** The tokens that the messages may take. The result is well below it, so that the next compaction is far off. */
  room: number;
  keepTurns: number;
  why: "filling" | "overflowed" | "asked";
  /** The size of the request that was too large. */
  sent: number;
  createAgent?: AgentFactory;
  /** Whether the request cannot be sent as it is. Only then may messages go that have no summary. */
  isFull: boolean;
}

/** Shares of the room. */
const RECENT = 0.3;
const LAST_STEP = 0.55;
const ENOUGH = 0.65;
const EXCERPTS = 0.2;
/** Output shorter than this is not worth a note in its place. */
const SMALL_TOKENS = 100;
const CLEARED = "[This output was cleared to save room. Make the call again if you need it.]";

/**
 * The messages that are to replace the conversation, or nothing if it cannot be made smaller. "failed" if the model wrote
 * no summary, and the conversation can go on without one.
 */
export async function shrink(
  context: HookContext,
  options: ShrinkOptions,
): Promise<{ method: CompactionMethod; messages: Message[] } | "failed" | undefined> {
  const { messages } = context.conversation;
  const { room, why } = options;
  const request = messages.findLastIndex(opensTurn);
  const cut = recentStart(messages, request, options);
  const recent = clipOutputs(messages.slice(cut), room * LAST_STEP);
  const older = messages.slice(0, cut);
  // What the user has said in this turn survives word for word, whatever the summary leaves out.
  const isKept = (message: Message, index: number) => index >= request && message.role === "user" && !message.injected;
  const gone = older.filter((message, index) => !isKept(message, index) && !isRecap(message));
  const before = tokensIn(messages);

  const cleared = [...older.map(withoutOutput), ...recent];
  const gain = before - tokensIn(cleared);
  // When a long request fills the window by itself, a summary at every step would free next to nothing.
  const worthSummarising = gone.length > 0 && (why !== "filling" || tokensIn(gone) >= before / 10);
  if (!worthSummarising || (why !== "asked" && gain > 0 && tokensIn(cleared) <= room * ENOUGH)) {
    return gain > (why === "filling" ? before / 10 : 0) ? { method: "cleared", messages: cleared } : undefined;
  }

  // An unknown window is at least smaller than what just overflowed it.
  const window = context.setup.model.info.contextWindow ?? Math.max(options.sent * 0.75, 4096);
  const recap = await nextRecap(context, gone, window);
  const earlier = [recap.summary, ...(recap.excerpts ?? [])].join("\n\n").trim();
  const written = await summarise(context, {
    messages: older.filter((message) => !isRecap(message)),
    earlier,
    window,
    createAgent: options.createAgent,
  });
  const { failure, missed } = written;
  if (written.stopped) return undefined;
  if (failure) {
    const outcome = options.isFull
      ? "The context window is full, so the model goes on with excerpts of the older messages."
      : "The conversation stays as it is.";
    context.emit({ type: "notice", message: `The summary failed. ${failure} ${outcome}` });
    if (!options.isFull) return "failed";
  }
  // A failure at the first request leaves the earlier notes as they were.
  const isUnchanged = written.summary === earlier && failure !== undefined;
  const uncovered = [...(isUnchanged ? (recap.excerpts ?? []) : []), ...missed];
  const summary = isUnchanged ? recap.summary : written.summary;
  const excerpts = excerptsOf(uncovered, room * EXCERPTS);
  const message = await recapMessage(context, {
    ...recap,
    summary,
    excerpts: excerpts.length > 0 ? excerpts : undefined,
  });
  return { method: failure ? "trimmed" : "summarised", messages: [...older.filter(isKept), message, ...recent] };
}

/** Where the part that stays begins: never between a call and its result, and never after the last step. */
function recentStart(messages: readonly Message[], request: number, { room, keepTurns }: ShrinkOptions): number {
  let start = Math.max(
    0,
    request,
    messages.findLastIndex((message) => message.role === "assistant"),
  );
  let tokens = tokensIn(messages.slice(start));
  let turns = start === request ? 1 : 0;
  for (let index = start - 1; index > 0 && turns < keepTurns; index--) {
    const message = messages[index] as Message;
    tokens += tokensIn([message]);
    if (tokens > room * RECENT || isRecap(message)) break;
    if (message.role !== "tool") start = index;
    if (opensTurn(message)) turns++;
  }
  return start;
}

function withoutOutput(message: Message): Message {
  if (message.role !== "tool" || tokensIn([message]) < SMALL_TOKENS) return message;
  return { ...message, content: [{ type: "text", text: CLEARED }] };
}

/** Cuts the middle out of each result, for when one step's results are too large by themselves. */
function clipOutputs(messages: Message[], tokens: number): Message[] {
  const outputs = messages.filter((message) => message.role === "tool");
  const share = tokens / tokensIn(outputs);
  return messages.map((message) => {
    const allowed = Math.max(tokensIn([message]) * share, SMALL_TOKENS);
    if (message.role !== "tool" || tokensIn([message]) <= allowed + SMALL_TOKENS) return message;
    return { ...message, content: [{ type: "text", text: clipToTokens(textOf(message), allowed) || CLEARED }] };
  });
}
