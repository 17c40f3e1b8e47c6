import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { GitInput } from "../definitions.ts";
import type { Workbench } from "../workbench.ts";
import { DEFAULT_TIMEOUT_SECONDS, runCommand } from "./run-command.ts";

export function git(bench: Workbench, { args }: GitInput, context: ToolContext): Promise<ToolOutput> {
  // Models often repeat the program's name, and git has no command called `git`.
  return runCommand(bench, args[0] === "git" ? args : ["git", ...args], DEFAULT_TIMEOUT_SECONDS, context);
}
