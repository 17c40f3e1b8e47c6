import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "@pi2/ai/text";
import type { GoalChanges, NewGoal } from "@pi2/goal";
import { realPath } from "@pi2/tools/internal";
import type { GoalInput, ResumeInput } from "../config/goal-options.ts";

/** On a cluster, the slots of its workers are the usual limit. */
const CLUSTER_WORKERS = 64;
/** Every round's prompt has the goal. A cluster sends it with each of up to 64 tasks, in one message of 4 MB. */
const MAX_KB = { here: 100, onCluster: 32 };

export function newGoalOf(input: GoalInput, cwd: string, onCluster: boolean): NewGoal {
  const { goal, until, holdout, protect, setup, parallel, branch } = input;
  const workers = input.workers ?? (onCluster ? CLUSTER_WORKERS : undefined);
  return { goal, until, holdout, protect, setup, parallel, branch, ...changesOf(input, cwd), workers };
}

/** What can be given again at a resume. */
export function changesOf(input: ResumeInput, cwd: string): GoalChanges {
  return {
    budget: input.budget,
    maxTokensTotal: input.max_tokens_total,
    patience: input.patience,
    workers: input.workers,
    maxRounds: input.max_turns,
    checkTimeoutSeconds: input.check_timeout,
    keepGreen: input.keep_green,
    unprotect: input.unprotect,
    allowTestChanges: input.allow_test_changes,
    onFinish: input.on_finish,
    report: input.report && reportPath(resolve(cwd, input.report)),
  };
}

export function checkSize(parts: object[], onCluster: boolean): void {
  const most = onCluster ? MAX_KB.onCluster : MAX_KB.here;
  if (Buffer.byteLength(JSON.stringify(parts)) <= most * 1000) return;
  throw new UsageError(
    `A goal${onCluster ? " on a cluster" : ""} may have ${most} kB, with its commands. Put the details in a file of the project, and name that file in the goal.`,
  );
}

function reportPath(named: string): string {
  if (statSync(named, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`The report needs a file, and ${named} is a folder.`);
  return join(realPath(dirname(named)), basename(named));
}
