import type { Message, ToolSpec } from "@pi2/ai";
import { memoized } from "@pi2/ai/internal";
import type { Conversation } from "./conversation.ts";
import type { AgentSetup } from "./hooks.ts";
import { specsOf } from "./tool.ts";

const IMAGE_TOKENS = 1500;
const MESSAGE_OVERHEAD = 4;
/** A server that shortens a prompt still fills at least half of the smallest window in use. */
const SMALLEST_TRUNCATION = 1024;

/** About four ASCII characters make a token, and about one CJK character does; their UTF-8 length tells them apart. */
export function estimateTokens(text: string): number {
  return Math.ceil(text.length / 4 + (Buffer.byteLength(text) - text.length) * 0.4);
}

export function tokensIn(messages: readonly Message[]): number {
  let total = 0;
  for (const message of messages) total += measure(message);
  return total;
}

/** Messages never change, so each is measured once. */
const measure = memoized((message: Message) =>
  message.content.reduce((sum, part) => sum + partTokens(part), MESSAGE_OVERHEAD),
);

const measureTools = memoized((specs: ToolSpec[]) => (specs.length ? estimateTokens(JSON.stringify(specs)) : 0));

function partTokens(part: Message["content"][number]): number {
  if (part.type === "image") return IMAGE_TOKENS;
  return estimateTokens(part.type === "tool_call" ? part.name + JSON.stringify(part.input) : part.text);
}

export interface ContextSize {
  /** The best figure for the next request: what the server last reported, and an estimate of what came since. */
  total: number;
  /** Estimates, which need not add up to `total`. */
  system: number;
  tools: number;
  messages: number;
  /** The server read far less of the last prompt than was sent: that many tokens. */
  truncatedTo?: number;
}

export function measureContext(
  { messages, epochStart }: Pick<Conversation, "epochStart"> & { messages: readonly Message[] },
  setup: Pick<AgentSetup, "system" | "tools">,
): ContextSize {
  const size = {
    system: estimateTokens(setup.system ?? ""),
    tools: measureTools(specsOf(setup.tools)),
    messages: tokensIn(messages),
  };
  const estimate = size.system + size.tools + size.messages;

  const at = messages.findLastIndex((message) => message.role === "assistant" && message.stopReason !== "aborted");
  const reply = messages[at];
  if (at < epochStart || reply?.role !== "assistant") return { ...size, total: estimate };
  const reported = reply.usage.input + reply.usage.cacheRead + reply.usage.cacheWrite;
  const sent = estimate - tokensIn(messages.slice(at));
  if (reported >= sent / 2) return { ...size, total: reported + reply.usage.output + tokensIn(messages.slice(at + 1)) };
  return { ...size, total: estimate, truncatedTo: reported >= SMALLEST_TRUNCATION ? reported : undefined };
}

/** The start and the end of `text`, in about `tokens`. */
export function clipToTokens(text: string, tokens: number): string {
  const share = tokens / estimateTokens(text);
  if (share >= 1) return text;
  const half = Math.floor((text.length * share) / 2);
  const note = `\n[… ${text.length - 2 * half} characters left out to fit the context window …]\n`;
  return `${text.slice(0, half)}${note}${text.slice(text.length - half)}`.toWellFormed();
}
