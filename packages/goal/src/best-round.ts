import { defineTool, type Tool, Type } from "@pi2/agent-core";
import { listed } from "@pi2/ai/text";
import type { GoalSnapshots } from "./ports.ts";
import { RESTORE_TOOL } from "./prompts.ts";

/** Lets the model take the files back to the snapshot `best`. It is the model's choice, and git history stays as it is. */
export function restoreTool(snapshots: GoalSnapshots, best: string): Tool {
  async function differing(): Promise<string[]> {
    const changes = await snapshots.changes(best, (await snapshots.take([best])).id);
    // The plan keeps what was learnt since, and data and logs are not part of the solution.
    const paths = changes.flatMap(({ path, change }) =>
      change === "unsaved" || /\/plan\.md$/i.test(path) ? [] : path,
    );
    const ignored = new Set(await snapshots.ignored(paths));
    return paths.filter((path) => !ignored.has(path));
  }
  return defineTool({
    name: RESTORE_TOOL,
    description: "Put all files back as they were after the best round so far. PLAN.md stays.",
    parameters: Type.Object({}),
    effects: async () => (await differing()).map((path) => ({ kind: "write", path })),
    async execute() {
      const paths = await differing();
      const failures = await snapshots.restore(best, paths);
      if (failures.length > 0)
        throw new Error(
          `These could not be put back: ${listed(failures.map(({ path, reason }) => `${path} (${reason})`))}`,
        );
      return paths.length > 0 ? `Put back: ${listed(paths)}` : "The files are already as they were then.";
    },
  });
}
