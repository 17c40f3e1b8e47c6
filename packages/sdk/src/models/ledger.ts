import { Budget, type Entry, type Hooks, type Route, type SpendEntry } from "@pi2/agent-core";
import { loadCatalog } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";

/** Counts the spend of a session and of its child agents, and enforces the budgets on all of them. */
export class Ledger implements Hooks {
  readonly name = "budget";
  readonly #watchers = new Set<{ budget?: Budget; onSpend?(entry: SpendEntry): void }>();
  readonly #routes: () => Route[];

  /** `routes`: the models that will be used, which must have a price if there is a budget. */
  constructor(routes: () => Route[]) {
    this.#routes = routes;
  }

  /** Call it before watching a budget in USD. It looks for missing prices in the catalog, then the service's list. */
  async requirePrices(routes = this.#routes()): Promise<void> {
    for (const { model } of routes) {
      if (!model.info.model) continue;
      if (!model.info.price) await loadCatalog();
      if (!model.info.price) await model.list?.().catch(() => {});
      const objection = Budget.objectionTo(model.info);
      if (objection) throw new UsageError(objection);
    }
  }

  /** Returns the function that ends it. */
  watch(budget: Budget | undefined, onSpend?: (entry: SpendEntry) => void): () => void {
    const watcher = { budget, onSpend };
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  count(entry: Entry): void {
    if (entry.type !== "spend") return;
    for (const { budget, onSpend } of this.#watchers) {
      budget?.onSpend(entry);
      onSpend?.(entry);
    }
  }

  beforeRequest: Hooks["beforeRequest"] = (attempt, context) =>
    [...this.#watchers].map(({ budget }) => budget?.beforeRequest(attempt, context)).find((advice) => advice?.stop);
}
