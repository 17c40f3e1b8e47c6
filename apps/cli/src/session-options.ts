import type { SessionOptions } from "@pi2/sdk";
import { isOption } from "@pi2/sdk";
import type { Flags } from "./flags.ts";

export function sessionOptions(flags: Flags, goalReference?: string): SessionOptions {
  return {
    ...Object.fromEntries(Object.entries(flags).filter(([name]) => isOption(name))),
    promote: flags["dsv4b-promote"],
    cwd: flags.directory,
    addDirs: flags["add-dir"],
    appendSystem: flags["append-system"],
    contextWindow: flags["context-window"],
    maxCalls: flags["max-calls"],
    maxTokensTotal: flags["max-tokens-total"],
    ofGoal: flags["resume-goal"] ? (goalReference ?? "") : undefined,
    forkAt: flags["fork-at"],
    noSession: flags["no-session"],
    sandboxNetwork: flags["sandbox-network"],
    trustProject: flags["trust-project"],
    trustPlugins: flags["trust-plugins"],
  };
}
