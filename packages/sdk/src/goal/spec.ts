import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "@pi2/ai/text";
import type { GoalChanges, GoalSpec, NewGoal } from "@pi2/goal";
import { realPath } from "@pi2/tools/internal";
import type { GoalInput, ResumeInput } from "../config/goal-options.ts";
import { GOAL_OPTIONS, type GoalOption } from "../config/goal-options.ts";

/** On a cluster, the slots of its workers are the usual limit. */
const CLUSTER_WORKERS = 64;
/** Every round's prompt has the goal. A cluster sends it with each of up to 64 tasks, in one message of 4 MB. */
const MAX_KB = { here: 100, onCluster: 32 };

type CamelCase<Name> = Name extends `${infer Head}_${infer Tail}` ? `${Head}${Capitalize<CamelCase<Tail>>}` : Name;
type SpecField<Name extends keyof GoalInput> = (typeof GOAL_OPTIONS)[Name] extends { specField: infer Field }
  ? Field
  : CamelCase<Name>;
type SpecOf<Input extends Partial<GoalInput>> = {
  [Name in keyof Input as SpecField<Name & keyof GoalInput> & string]: Input[Name];
};

/** @public Does not compile, and names the field, if an option has none in `GoalSpec`. */
export type OptionsMatchSpec = Pick<GoalSpec, keyof SpecOf<GoalInput>>;

function specOf<Input extends Partial<GoalInput>>(input: Input, cwd: string): SpecOf<Input> {
  const given: Record<string, unknown> = { ...input, report: input.report && reportPath(resolve(cwd, input.report)) };
  const fields = Object.entries<GoalOption>(GOAL_OPTIONS).flatMap(([name, { specField }]) =>
    given[name] === undefined
      ? []
      : [[specField ?? name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()), given[name]]],
  );
  return Object.fromEntries(fields);
}

export function newGoalOf(input: GoalInput, cwd: string, onCluster: boolean): NewGoal {
  return specOf({ ...input, workers: input.workers ?? (onCluster ? CLUSTER_WORKERS : undefined) }, cwd);
}

export const changesOf = ({ goal_id: _, ...input }: ResumeInput, cwd: string): GoalChanges => specOf(input, cwd);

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
