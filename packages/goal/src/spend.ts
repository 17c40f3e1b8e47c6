import type { GoalState } from "./state.ts";

export type Spend = Pick<GoalState, "usage" | "cost">;

export function addSpend(a: Spend, b: Spend): Spend {
  const usage = { ...a.usage };
  for (const name of Object.keys(usage) as (keyof Spend["usage"])[]) usage[name] += b.usage[name];
  return { usage, cost: a.cost === null || b.cost === null ? null : a.cost + b.cost };
}
