import type { SessionOptions } from "@pi2/sdk";
import { SETTINGS } from "@pi2/sdk";
import { valuesOf } from "./declared-flags.ts";
import type { Flags } from "./flags.ts";
import { listAtExit } from "./kept-jobs.ts";
import { podProvider } from "./pods/provider.ts";

export function sessionOptions(flags: Flags, goalReference?: string): SessionOptions {
  return {
    ...valuesOf(SETTINGS, flags),
    providers: [podProvider],
    mode: flags.mode,
    allow: flags.allow,
    deny: flags.deny,
    sandbox: flags.sandbox,
    yes: flags.yes,
    budget: flags.budget,
    continue: flags.continue,
    resume: flags.resume,
    plugins: flags.plugins,
    skills: flags.skills,
    trace: flags.trace,
    cwd: flags.directory,
    addDirs: flags["add-dir"],
    maxCalls: flags["max-calls"],
    maxTokensTotal: flags["max-tokens-total"],
    ofGoal: flags["resume-goal"] ? (goalReference ?? "") : undefined,
    forkAt: flags["fork-at"],
    noSession: flags["no-session"],
    sandboxNetwork: flags["sandbox-network"],
    keepJobs: flags["keep-jobs"] ? listAtExit : undefined,
    trustProject: flags["trust-project"],
    trustPlugins: flags["trust-plugins"],
  };
}
