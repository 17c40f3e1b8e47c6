import { existsSync } from "node:fs";
import type { StoredGoal } from "@pi2/goal";
import { loadWork, markSpan } from "@pi2/session/internal";
import type { Runtime } from "../runtime/runtime.ts";

/**
 * Begins the stretch of a goal's work in the user's own files that undo and discard take back. What was changed between
 * a kill and now is no part of it. Returns the function that ends it.
 */
export async function beginSpan({ conversation }: Runtime, goal: StoredGoal): Promise<() => Promise<void>> {
  const { agent, snapshots, journal } = conversation;
  async function edited() {
    const { readWork, editedSinceKill } = await loadWork();
    return editedSinceKill(await readWork(journal.path, { goalId: goal.id }, snapshots), snapshots);
  }
  const mayHaveRun = agent.state.custom.length > 0 && existsSync(journal.path);
  return markSpan(agent, snapshots, goal.folder, mayHaveRun ? await edited().catch(() => undefined) : undefined);
}
