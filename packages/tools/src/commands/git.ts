import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import { sandboxFor } from "../sandbox/confinement.ts";
import type { Workbench } from "../workbench.ts";
import { DEFAULT_TIMEOUT_SECONDS, runCommand } from "./run-command.ts";

export async function git(bench: Workbench, argv: string[], context: ToolContext): Promise<ToolOutput> {
  const launch = { argv, command: argv.join(" "), cwd: bench.cwd, sandbox: await sandboxFor(bench, context.grant) };
  return runCommand(bench, launch, DEFAULT_TIMEOUT_SECONDS, context);
}
