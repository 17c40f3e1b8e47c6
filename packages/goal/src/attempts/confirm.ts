import type { Exec } from "@pi2/agent-core";
import type { CheckResult } from "../checks/result.ts";
import { runCheck } from "../checks/run-check.ts";
import { passOrFailOnly } from "../guard/judged-run.ts";
import type { OpenedRun } from "./attempt.ts";

/**
 * Runs the checks where an attempt's work now is: it may lack what the attempt installed or built, and has what the user
 * changed meanwhile. The guard has judged the work already, and must not put back the user's edits, so exit codes decide.
 */
export async function confirm({ goal, workspace: { agent, cwd }, ports: { signal } }: OpenedRun) {
  const { until, holdout, checkTimeoutSeconds: timeoutSeconds } = goal.spec;
  const run = (command: string, exec: Exec) => runCheck(command, { exec, cwd, timeoutSeconds, signal });
  const checks: CheckResult[] = [];
  await agent.inFreshSandbox(async (exec) => {
    for (const command of until) checks.push(await run(command, exec));
  });
  for (const [index, command] of holdout.entries())
    checks.push(passOrFailOnly(await agent.inFreshSandbox((exec) => run(command, exec)), index + 1));
  return checks;
}
