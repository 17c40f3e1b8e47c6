import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Exec } from "@pi2/agent-core";
import { removeFolder } from "@pi2/goal/internal";
import type { Toolbox } from "@pi2/tools";
import type { Runtime } from "../runtime/runtime.ts";
import type { ToolboxOptions } from "./permissions.ts";

/** The part of a runtime that a sandbox is made from. */
interface Confinement extends Pick<Runtime, "permissions" | "setup"> {
  checkout?: { env: Record<string, string>; owner: Pick<Runtime, "setup"> };
}

/**
 * Runs `work` in a new sandbox. Its logs and its /tmp are in `folder`, which no model may read, and end with it. In a
 * checkout it hides the original, so that a check cannot run the original's code.
 */
export function inFreshSandbox<Result>(
  runtime: Confinement,
  folder: string,
  work: (exec: Exec) => Promise<Result>,
): Promise<Result> {
  return withFreshToolbox(runtime, folder, {}, ({ exec }) => work(exec));
}

/** As `inFreshSandbox`, with `changes` to that sandbox. */
export async function withFreshToolbox<Result>(
  { permissions, setup, checkout }: Confinement,
  folder: string,
  changes: ToolboxOptions["sandbox"],
  work: (toolbox: Toolbox) => Promise<Result>,
): Promise<Result> {
  const cache = mkdtempSync(join(folder, "sandbox-"));
  const sandbox = { original: checkout?.owner.setup.places.root, ...changes };
  const toolbox = permissions.toolboxIn({ ...setup.places, cache }, { env: checkout?.env, sandbox, runsChecks: true });
  try {
    return await work(toolbox);
  } finally {
    await toolbox.dispose();
    await removeFolder(cache);
  }
}
