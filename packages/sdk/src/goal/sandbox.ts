import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Exec } from "@pi2/agent-core";
import { removeFolder } from "@pi2/goal/internal";
import type { Runtime } from "../runtime.ts";

/** Runs `work` in a new sandbox. Its logs and its /tmp are in `folder`, which no model may read, and end with it. */
export async function inFreshSandbox<Result>(
  { permissions, setup }: Runtime,
  folder: string,
  work: (exec: Exec) => Promise<Result>,
): Promise<Result> {
  const cache = mkdtempSync(join(folder, "sandbox-"));
  const toolbox = permissions.toolboxIn({ ...setup.places, cache });
  try {
    return await work(toolbox.exec);
  } finally {
    await toolbox.dispose();
    await removeFolder(cache);
  }
}
