import type { ModelInfo } from "@pi2/ai";
import type { SpendEntry } from "../conversation.ts";
import { eventUsage, totalTokens } from "../events.ts";
import type { Advice, HookContext, Hooks } from "../hooks.ts";

/**
 * Stops the next request once `limit` USD are spent. It also holds the summaries and sub-agents of an agent that has it
 * among its hooks, and several agents can share one. A request that is under way is not cut short, so the last can take the total past the limit.
 */
export class Budget implements Hooks {
  readonly name = "budget";
  readonly limit: number;
  spent: number;
  /** A child agent forwards its spend, and both agents may have this budget, so each entry is counted once. */
  readonly #counted = new WeakSet<SpendEntry>();

  /** `spent` is what already counts against it, such as the cost of a conversation that is resumed. */
  constructor(limit: number, spent = 0) {
    if (![limit, spent].every((amount) => typeof amount === "number" && amount >= 0))
      throw new TypeError("A budget takes amounts in USD, such as new Budget(0.5), or a TokenBudget in tokens.");
    this.spent = spent;
    this.limit = limit;
  }

  onSpend(entry: SpendEntry): void {
    if (!this.#counted.has(entry)) this.spent += this.amountOf(entry);
    this.#counted.add(entry);
  }

  /** @internal Why no budget can be kept on this model, if that is so. */
  static objectionTo({ model, price }: ModelInfo): string | undefined {
    if (price) return undefined;
    const example = `pricing: { ${JSON.stringify(model)}: { input: 1, output: 4 } }`;
    return `A budget needs a price for ${model}. Give it in USD a million tokens: to model() as its price, or for pi2 in config.yaml, as ${example}\nOr bound the run in tokens, with a TokenBudget or --max-tokens-total N.`;
  }

  beforeRequest(_: unknown, { setup }: HookContext): Advice {
    const reason = this.reasonToStop(setup.model.info);
    return reason ? { stop: { outcome: "budget", reason } } : {};
  }

  /** @internal */
  protected amountOf({ cost }: SpendEntry): number {
    return cost ?? 0;
  }

  /** @internal */
  protected reasonToStop(model: ModelInfo): string | undefined {
    if (this.spent < this.limit) return Budget.objectionTo(model);
    return `The budget of $${this.limit} is spent (~$${this.spent.toFixed(4)}).`;
  }
}

/** A budget in tokens, which needs no price. It counts all input, also from the cache, and all output. */
export class TokenBudget extends Budget {
  /** @internal */
  protected override amountOf({ usage }: SpendEntry): number {
    return totalTokens(eventUsage(usage));
  }

  /** @internal */
  protected override reasonToStop(): string | undefined {
    return this.spent < this.limit ? undefined : `The budget of ${this.limit} tokens is spent (${this.spent}).`;
  }
}
