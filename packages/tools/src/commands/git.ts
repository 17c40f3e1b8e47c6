import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { Workbench } from "../workbench.ts";
import { DEFAULT_TIMEOUT_SECONDS, placeOf, runCommand } from "./run-command.ts";

export async function git(bench: Workbench, argv: string[], context: ToolContext): Promise<ToolOutput> {
  const launch = { argv, cwd: bench.cwd, ...(await placeOf(bench, argv.join(" "), context)) };
  return runCommand(bench, launch, DEFAULT_TIMEOUT_SECONDS, context);
}
