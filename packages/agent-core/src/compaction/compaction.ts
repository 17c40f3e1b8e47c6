import type { Message } from "@pi2/ai";
import type { AgentFactory } from "../agent.ts";
import { opensTurn } from "../conversation.ts";
import type { HookContext, Hooks, Recovery, RequestFailure } from "../hooks.ts";
import { type ContextSize, measureContext } from "../tokens.ts";

export interface CompactionOptions {
  /** The share of the window at which to compact; 0.8 by default. */
  threshold?: number;
  /** The most turns to keep as they are, where they fit; 2 by default. */
  keepTurns?: number;
  /** Makes the agent that writes summaries, so that it can share a budget or a fallback chain. */
  createAgent?: AgentFactory;
  /** What to tell a user whose server drops the start of prompts in silence. */
  howToEnlarge?(provider: string): string | undefined;
}

const MAX_OVERFLOWS_A_STEP = 3;
const ASSUMED_WINDOW = 32_768;
/** Shares of the window: where there is no room left for a reply, and what must be added before a failed summary is tried again. */
const FULL = 0.92;
const RETRY_AFTER = 0.04;

/** Keeps a conversation inside its model's window: before it fills, when a server says that it has, and on request. */
export class Compaction implements Hooks {
  readonly name = "compaction";
  readonly #options: CompactionOptions;
  #overflows = 0;
  #warned = false;
  /** The size of the conversation when a summary last failed. */
  #failedAt?: number;

  constructor(options: CompactionOptions = {}) {
    this.#options = options;
  }

  async beforeRequest({ attempt }: { attempt: number }, context: HookContext): Promise<void> {
    if (attempt === 1) this.#overflows = 0;
    const { contextWindow } = context.setup.model.info;
    if (!contextWindow) return;
    const size = measureContext(context.conversation, context.setup);
    if (size.total <= this.#limit(context)) return;
    const hasJustFailed =
      this.#failedAt !== undefined && Math.abs(size.total - this.#failedAt) < contextWindow * RETRY_AFTER;
    if (!hasJustFailed || this.#isFull(context, size)) await this.#shrink(context, size, "filling");
  }

  afterStep(_: unknown, context: HookContext): void {
    if (this.#warned) return;
    const { truncatedTo, total } = measureContext(context.conversation, context.setup);
    if (!truncatedTo) return;
    this.#warned = true;
    const fix =
      this.#options.howToEnlarge?.(context.setup.model.info.provider) ??
      "raise the server's context size (for Ollama, OLLAMA_CONTEXT_LENGTH)";
    context.emit({
      type: "notice",
      message: `The server read only ${truncatedTo} of about ${total} tokens, so it seems to drop the start of the prompt. To fix that, ${fix}.`,
    });
  }

  onRequestError({ error, recovery }: RequestFailure): Recovery | undefined {
    return error.kind === "overflow" && recovery.action === "fail" ? { action: "compact" } : undefined;
  }

  async recover({ recovery }: RequestFailure, context: HookContext): Promise<Recovery | undefined> {
    if (recovery.action !== "compact" || ++this.#overflows > MAX_OVERFLOWS_A_STEP) return undefined;
    // A local server may only now have told its size.
    await context.setup.model.ready?.(context.signal);
    return (await this.#shrink(context, measureContext(context.conversation, context.setup), "overflowed"))
      ? recovery
      : undefined;
  }

  /** Summarises now. Resolves to whether there was anything to summarise. */
  async compact(context: HookContext): Promise<boolean> {
    await context.setup.model.ready?.(context.signal);
    return this.#shrink(context, measureContext(context.conversation, context.setup), "asked");
  }

  /** A summary of any messages, such as those of a branch that is being left. Undefined if it could not be had. */
  async summarise(context: HookContext, messages: readonly Message[]): Promise<string | undefined> {
    await context.setup.model.ready?.(context.signal);
    const window = context.setup.model.info.contextWindow ?? ASSUMED_WINDOW;
    const { summary, failure } = await (await import("./summarise.ts")).summarise(context, {
      ...this.#options,
      messages,
      earlier: "",
      window,
    });
    if (failure) context.emit({ type: "notice", message: `The summary failed. ${failure}` });
    return summary || undefined;
  }

  /** Reserves room for the reply, as a share of the window: a fixed amount would be too much for a small one. */
  #limit({ setup: { model, maxTokens = 0 } }: HookContext, share = this.#options.threshold ?? 0.8): number {
    const window = model.info.contextWindow ?? Number.POSITIVE_INFINITY;
    return Math.min(window * share, Math.max(window - maxTokens, window / 2));
  }

  #isFull(context: HookContext, { total }: ContextSize): boolean {
    return total > this.#limit(context, FULL);
  }

  async #shrink(context: HookContext, size: ContextSize, why: "filling" | "overflowed" | "asked"): Promise<boolean> {
    // In estimated tokens, scaled to how the server counts.
    const fixed = size.system + size.tools;
    const share = Math.max(0, this.#limit(context) - fixed) / Math.max(1, size.total - fixed);
    const room = size.messages * Math.min(1, share);
    const { keepTurns = 2, createAgent } = this.#options;
    const shrunk = await (await import("./shrink.ts")).shrink(context, {
      room,
      keepTurns,
      why,
      createAgent,
      sent: size.total,
      isFull: why === "overflowed" || (why === "filling" && this.#isFull(context, size)),
    });
    this.#failedAt = shrunk === "failed" ? size.total : undefined;
    if (!shrunk || shrunk === "failed") return false;
    await context.record({ type: "compaction", ...shrunk, turns: context.conversation.turns });
    const after = measureContext(context.conversation, context.setup).total;
    context.emit({ type: "compaction", method: shrunk.method, tokens_before: size.total, tokens_after: after });
    return true;
  }
}

/** Sends only about the last `turns` turns. It trims in batches, since each trim costs the prompt cache. */
export function turnWindow(turns: number): Hooks {
  return {
    name: "turn window",
    async beforeTurn(_, context) {
      const { messages, turns: total } = context.conversation;
      const starts = messages.flatMap((message, index) => (opensTurn(message) ? index : []));
      if (starts.length <= turns + Math.ceil(turns / 4)) return;
      await context.record({
        type: "compaction",
        method: "trimmed",
        messages: messages.slice(starts.at(-turns)),
        turns: total,
      });
    },
  };
}
