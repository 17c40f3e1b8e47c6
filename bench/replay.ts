// Real commits through goal mode with a scripted model: is real work kept, and no work never done? See --help.
import { writeFileSync } from "node:fs";
import { prepareClone, type Unmet } from "./replay/clone.ts";
import { type Case, HELP, labelOf, type Options, readOptions } from "./replay/options.ts";
import { replay } from "./replay/run.ts";
import { byRepository, byWay, type CaseRun } from "./replay/tables.ts";
import { taskFromCommit } from "./replay/task.ts";
import { machine } from "./support/measure.ts";
import { scratch } from "./support/places.ts";

const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

function optionsOrExit(): Options {
  try {
    const options = readOptions();
    if (options) return options;
    console.log(HELP);
    process.exit(0);
  } catch (error) {
    console.error(`${messageOf(error)}\n\n${HELP}`);
    process.exit(2);
  }
}

const { cases, ways, places, jobs, pi2, keep, out } = optionsOrExit();
const runs: CaseRun[] = [];
const notCounted: (Unmet & { case: string })[] = [];
const errors: string[] = [];

function save(): void {
  const results = { machine: machine(), runs, not_counted: notCounted, errors };
  if (out) writeFileSync(out, `${JSON.stringify(results, null, 2)}\n`);
}

async function replayCase(one: Case, store: string): Promise<void> {
  const task = await taskFromCommit(one.repo, one.commit);
  const clone = await prepareClone(one, task, store);
  if (clone.unmet) notCounted.push({ case: labelOf(one), ...clone.unmet });
  const possible = ways.filter((way) => !clone.unmet || (clone.unmet.onlySource && way !== "source"));
  for (const way of possible) {
    for (const place of places) {
      const run = await replay({ pi2, task, clone, check: one.check, way, place });
      runs.push({ name: one.name, language: one.language, commit: task.commit, ...run });
      save();
      const lost = way === "whole" && !run.kept_whole ? `, not kept: ${run.differing.slice(0, 3).join(" ")}` : "";
      const verdict = run.right ? "" : `  WRONG${lost} (${run.reason.split("\n")[0]})`;
      console.error(`${labelOf(one)} ${way} ${place}: ${run.outcome}, ${(run.wall_ms / 1000).toFixed(1)} s${verdict}`);
    }
  }
}

// The jobs share one iterator, so each case is taken once.
const queue = cases.values();
async function job(): Promise<void> {
  for (const one of queue) {
    await replayCase(one, keep || scratch()).catch((error) => errors.push(`${labelOf(one)}: ${messageOf(error)}`));
    save();
  }
}
await Promise.all(Array.from({ length: jobs }, job));

const position = ({ name }: CaseRun) => cases.findIndex((one) => one.name === name);
console.log(machine());
if (runs.length > 0)
  console.log(`\n${byRepository(runs.toSorted((a, b) => position(a) - position(b)))}\n\n${byWay(runs)}`);
for (const { case: label, reason, onlySource, output } of notCounted) {
  console.log(`Not counted${onlySource ? " for source" : ""}: ${label}: ${reason}`);
  if (output) console.error(output);
}
for (const error of errors) console.error(`Could not replay ${error}`);
if (runs.length === 0 || errors.length > 0 || runs.some(({ right }) => !right)) process.exitCode = 1;
