import { EventEmitter, once } from "node:events";
import { dollars, inFull, messageOf } from "@pi2/client";
import { eventUsage, type Hooks, TokenBudget } from "@pi2/sdk";
import { readRecord, writeRecord } from "./stored.ts";

type Spend = Parameters<TokenBudget["onSpend"]>[0];
type Amount = { usd: number; tokens: number };
type Price = { input: number; output: number };

/** What a request is taken to need, until a larger one has been seen. */
const USUAL_REQUEST = { input: 20_000, output: 2000 };

const today = () => new Date().toDateString();

/**
 * One budget for all threads, which starts again at the machine's midnight. A request counts in USD if it has a cost,
 * and otherwise in tokens.
 */
export class DailyBudget extends TokenBudget {
  readonly #limit: Amount;
  readonly #file: string;
  readonly #log: (line: string) => void;
  readonly #underWay = new Set<Amount>();
  readonly #ended = new EventEmitter().setMaxListeners(0);
  #day: Amount & { date: string; largest: Amount };

  constructor(limit: Amount, file: string, log: (line: string) => void) {
    super(limit.tokens);
    this.#limit = limit;
    this.#file = file;
    this.#log = log;
    this.#day = readRecord(file) ?? newDay();
  }

  override onSpend({ cost, usage }: Spend): void {
    const day = this.#current();
    const tokens = Object.values(eventUsage(usage)).reduce((sum, count) => sum + count);
    const [unit, amount] = cost ? (["usd", cost] as const) : (["tokens", tokens] as const);
    day[unit] += amount;
    day.largest[unit] = Math.max(day.largest[unit], amount);
    try {
      writeRecord(this.#file, day);
    } catch (error) {
      this.#log(`Today's spend could not be saved, so a restart would forget it: ${messageOf(error)}`);
    }
  }

  override beforeRequest() {
    const reason = this.whySpent();
    return reason ? { stop: { outcome: "budget" as const, reason } } : {};
  }

  whySpent(): string | undefined {
    const [day, { usd, tokens }] = [this.#current(), this.#limit];
    const spent = (amount: string, key: string) =>
      `Today's budget of ${amount} is spent. It starts again at midnight, or when pi2 slack is started with a higher slack.${key}.`;
    if (day.usd >= usd) return spent(`$${usd}`, "dailyBudget");
    return day.tokens >= tokens ? spent(`${inFull(tokens)} tokens`, "dailyTokens") : undefined;
  }

  summary(): string {
    const { usd, tokens } = this.#current();
    const unpriced = tokens > 0 ? `, and ${inFull(tokens)} of ${inFull(this.#limit.tokens)} tokens without a cost` : "";
    return `Today, in all threads: ${dollars(usd)} of $${this.#limit.usd}${unpriced}.`;
  }

  /**
   * For one session. A request's cost is known only at its end, so fifty at once could spend the rest fifty times over.
   * One that might not fit beside those under way therefore waits for them.
   */
  pacing(): Hooks {
    let held: Amount | undefined;
    const release = () => {
      if (held && this.#underWay.delete(held)) this.#ended.emit("end");
      return undefined;
    };
    return {
      name: "daily budget",
      beforeRequest: async (_, { setup, signal }) => {
        release();
        const { price } = setup.model.info;
        while (!signal.aborted && !this.whySpent() && !this.#fits(this.#estimate(price)))
          await once(this.#ended, "end", { signal }).catch(() => {});
        release();
        held = this.#estimate(price);
        this.#underWay.add(held);
      },
      onSpend: release,
      onRequestError: release,
      afterTurn: release,
    };
  }

  #estimate(price: Price | undefined): Amount {
    const { largest } = this.#current();
    const { input, output } = USUAL_REQUEST;
    const usd = price ? (input * price.input + output * price.output) / 1e6 : 0;
    return usd > 0
      ? { usd: Math.max(usd, largest.usd), tokens: 0 }
      : { usd: largest.usd, tokens: Math.max(input + output, largest.tokens) };
  }

  #fits(next: Amount): boolean {
    const total = (unit: keyof Amount) =>
      [...this.#underWay, next].reduce((sum, amount) => sum + amount[unit], this.#current()[unit]);
    return this.#underWay.size === 0 || (total("usd") <= this.#limit.usd && total("tokens") <= this.#limit.tokens);
  }

  #current() {
    if (this.#day.date !== today()) this.#day = newDay();
    return this.#day;
  }
}

const newDay = () => ({ date: today(), usd: 0, tokens: 0, largest: { usd: 0, tokens: 0 } });
