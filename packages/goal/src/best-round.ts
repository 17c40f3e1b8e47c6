import { defineTool, type Tool, Type } from "@pi2/agent-core";
import { listed } from "@pi2/ai/text";
import type { GoalSnapshots } from "./ports.ts";
import { RESTORE_TOOL } from "./prompts.ts";

/** The files that differ from the snapshot `best`, and belong to the solution. */
async function differing(snapshots: GoalSnapshots, best: string): Promise<string[]> {
  const changes = await snapshots.changes(best, (await snapshots.take([best])).id);
  // The plan keeps what was learnt since, and data and logs are not part of the solution.
  const paths = changes.flatMap(({ path, change }) => (change === "unsaved" || /\/plan\.md$/i.test(path) ? [] : path));
  const ignored = new Set(await snapshots.ignored(paths));
  return paths.filter((path) => !ignored.has(path));
}

/** Takes the files back to the snapshot `best`, and resolves to their paths. */
export async function restoreBest(snapshots: GoalSnapshots, best: string): Promise<string[]> {
  const paths = await differing(snapshots, best);
  const failures = await snapshots.restore(best, paths);
  if (failures.length === 0) return paths;
  throw new Error(`These could not be put back: ${listed(failures.map(({ path, reason }) => `${path} (${reason})`))}`);
}

/** Lets the model take the files back to the snapshot `best`. It is the model's choice, and git history stays as it is. */
export function restoreTool(snapshots: GoalSnapshots, best: string): Tool {
  return defineTool({
    name: RESTORE_TOOL,
    description: "Put all files back as they were after the best round so far. PLAN.md stays.",
    parameters: Type.Object({}),
    effects: async () => (await differing(snapshots, best)).map((path) => ({ kind: "write", path })),
    async execute() {
      const paths = await restoreBest(snapshots, best);
      return paths.length > 0 ? `Put back: ${listed(paths)}` : "The files are already as they were then.";
    },
  });
}
