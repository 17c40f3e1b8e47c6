import type { HookContext } from "@pi2/agent-core";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import { checkpointEntry } from "./records.ts";

/**
 * Begins a span: turns, and whatever happens between them, that `undo` can take back as one. A span that is begun
 * again under the same name goes on. Returns the function that ends it.
 */
export async function markSpan(
  log: Pick<HookContext, "record">,
  snapshots: GitSnapshots,
  name: string,
): Promise<() => Promise<void>> {
  const mark = async (event: "span-start" | "span-end") => {
    const taken = await snapshots.take().catch(() => undefined);
    if (taken && event === "span-start") snapshots.hold(taken.id);
    await log.record(checkpointEntry({ event, name, snapshot: taken?.id }));
  };
  await mark("span-start");
  return () => mark("span-end");
}
