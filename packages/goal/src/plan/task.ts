/** One line of PLAN.md. Plain data. */
export interface Task {
  id: string;
  text: string;
  done: boolean;
  /** The ids of the tasks that must be merged first. */
  needs: string[];
  /** What it may write, as patterns from the plan's folder. With none it may write anything, and runs alone. */
  files: string[];
  verify?: string;
}

export interface Plan {
  path: string;
  tasks: Task[];
  /** What keeps it from being run, in words for the model. */
  problems: string[];
}

/** Compares numbers by value, so that t2 comes before t10. It ignores the locale, since every machine must agree. */
export function byId(a: { id: string }, b: { id: string }): number {
  const padded = (id: string) => id.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  const order = (x: string, y: string) => Number(x > y) - Number(x < y);
  return order(padded(a.id), padded(b.id)) || order(a.id, b.id);
}
