import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { GOAL_DEFAULTS, type GoalSpec } from "@pi2/goal/internal";
import { realPath } from "@pi2/tools/internal";
import type { GoalInput, GoalLimits } from "../commands/goal.ts";
import { UsageError } from "../usage-error.ts";

/** On a cluster, the slots of its workers are the usual limit. */
const CLUSTER_WORKERS = 64;
/** Every round's prompt has the goal. A cluster sends it with each of up to 64 tasks, in one message of 4 MB. */
const MAX_KB = { here: 100, onCluster: 32 };

export function newSpec(input: GoalInput, cwd: string, onCluster: boolean): GoalSpec {
  const { goal, until, holdout, protect, unprotect, setup, parallel, branch } = input;
  const given = { holdout, protect, unprotect, setup, parallel, branch, allowTestChanges: input.allow_test_changes };
  const defaults = { ...GOAL_DEFAULTS, ...(onCluster && { workers: CLUSTER_WORKERS }) };
  return withLimits({ ...defaults, goal, until, ...defined(given) }, input, cwd, onCluster);
}

/** Applies what can be given again at a resume. */
export function withLimits(spec: GoalSpec, limits: GoalLimits, cwd: string, onCluster: boolean): GoalSpec {
  const { budget, patience, workers } = limits;
  const changed = {
    ...spec,
    ...defined({ budget, patience, workers, maxRounds: limits.max_turns, checkTimeoutSeconds: limits.check_timeout }),
    ...defined({ onFinish: limits.on_finish, report: limits.report && reportPath(resolve(cwd, limits.report)) }),
  };
  const most = onCluster ? MAX_KB.onCluster : MAX_KB.here;
  if (Buffer.byteLength(JSON.stringify(changed)) <= most * 1000) return changed;
  throw new UsageError(
    `A goal${onCluster ? " on a cluster" : ""} may have ${most} kB, with its commands. Put the details in a file of the project, and name that file in the goal.`,
  );
}

function reportPath(named: string): string {
  if (statSync(named, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`The report needs a file, and ${named} is a folder.`);
  return join(realPath(dirname(named)), basename(named));
}

function defined<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>;
}
