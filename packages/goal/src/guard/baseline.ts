import { join } from "node:path";
import type { Exec } from "@pi2/agent-core";
import { shortList } from "@pi2/ai/text";
import { scriptThatHidesFailure, scriptThatPipesLinter, whyItCannotStart } from "../checks/diagnosis.ts";
import type { Baseline } from "../checks/result.ts";
import { traceCheck } from "../checks/trace.ts";
import { statOf } from "../disk.ts";
import { GoalError } from "../errors.ts";
import { isCode, matching } from "./conventions.ts";
import { keepCopy } from "./copies.ts";
import { repeatFailure, type SteadyRun } from "./flaky.ts";
import { chooseHiddenFiles } from "./holdout-files.ts";
import { ignoresErrors } from "./ignored-errors.ts";
import { recordInstalled } from "./installed.ts";
import { indexesOf, type JudgedRun, runChecks, runJudged, verdictOf } from "./judged-run.ts";
import type { Guard } from "./options.ts";
import { saveState } from "./state.ts";
import { guardReportedTests } from "./test-files/unconventional.ts";

/** Runs the checks before any work, as the deciding run will. Rejects if one fails for a reason that no work can mend. */
export async function runBaseline(guard: Guard, signal: AbortSignal): Promise<Baseline> {
  const { root, folder, state } = guard;
  const runs: SteadyRun[] = [];
  const started = Date.now();
  const record = async () => guard.installedRecord && recordInstalled(root, guard.installedRecord, signal);
  // Beside the checks, since it reads every installed file.
  const recording = record();
  const running = guard.agent.inFreshSandbox(async (exec) => {
    for (const index of indexesOf(guard)) {
      const [run] = (await runChecks(guard, { exec, signal }, [index])) as [JudgedRun];
      await requireRunnable(guard, run, signal);
      runs.push(await repeatFailure(guard, run, { exec, signal }));
    }
  });
  await Promise.allSettled([recording, running]);
  await Promise.all([running, recording]);
  // Again, to learn what the checks write there themselves.
  await record();

  // A formatter or a generator among the checks must not be taken for the model.
  const written = new Set(runs.flatMap(({ wrote }) => wrote));
  for (const [index, file] of state.files.entries()) {
    if (!written.has(file)) continue;
    file.rewritten = true;
    if (!isCode(file.path)) file.editable = undefined;
    const current = join(root, file.path);
    if (statOf(current)?.isFile()) file.digest = keepCopy(current, folder, index);
  }

  await guardReportedTests(guard, runs, started);

  const paths = state.files.map(({ path }) => path);
  const unmatched = guard.protect.filter((glob) => !paths.some(matching([glob])));
  const notes = [
    ...unmatched.map((glob) => `--protect ${glob} protects no file. A glob with a slash starts at ${root}.`),
    ...runs.flatMap(notesOn),
    ...(await chooseHiddenFiles(guard, runs, signal)),
  ];
  const verification = { ...verdictOf(runs), restored: [], setAside: [], notes };
  state.baseline = {
    verification,
    runs: runs.map(({ result, report, flaky }) => ({ ok: result.exitCode === 0, report, flaky })),
  };
  saveState(folder, state);
  return verification;
}

const labelOf = ({ result: { name, holdout } }: JudgedRun) => `The check ${holdout ? `"${name}"` : `\`${name}\``}`;

async function requireRunnable(guard: Guard, run: JudgedRun, signal: AbortSignal): Promise<void> {
  const { command, output, result, index } = run;
  const stopIf = (what: string, cause?: string) => {
    if (cause) throw new GoalError(`${labelOf(run)} ${what}: ${cause.replace(/\.?$/, ".")}`);
  };
  const fails = result.exitCode !== 0;
  if (fails) stopIf("fails in the checkout", await guard.checkoutCause?.(command, output));

  const doesBetter = async (exec: Exec) => {
    const other = await runJudged(guard, index, { exec, signal });
    return other.result.exitCode === 0 || other.result.passed > result.passed;
  };
  const failure = { output, secret: result.holdout, doesBetter };
  if (fails) stopIf("fails because of the sandbox", await guard.agent.sandboxCause?.(failure, signal));
  stopIf("cannot start", whyItCannotStart(command, run, result.holdout, guard.root));
  const trace = traceCheck(command, guard.cwd);
  const named = (script: string) => (result.holdout ? "its script" : `the script ${script}`);
  // With a report of tests, the guard sees the failures anyway. A linter's errors fail nothing by themselves.
  const script = Object.keys(run.report.tests).length === 0 && !fails && scriptThatHidesFailure(trace);
  if (script)
    stopIf(
      "would pass whatever happens",
      `${named(script)} drops the exit code of its tests, as \`| tee\`, \`|| true\` and a last \`echo\` do. Give the tests' own command as the check, or change the script`,
    );
  const piping = scriptThatPipesLinter(trace);
  if (piping)
    stopIf(
      "would pass with errors",
      `${named(piping)} pipes a linter or a compiler into a filter, which drops its exit code. Give the script's own commands as the check, or take the filter out`,
    );
}

function notesOn(run: SteadyRun): string[] {
  const notes = [
    run.flaky &&
      `is flaky: on the same files, ${run.flaky.length > 0 && !run.result.holdout ? shortList(run.flaky) : "it"} failed and then passed. That will not count as proof.`,
    run.result.timedOut && "ran out of time. If it is only slow, raise --check-timeout.",
    ignoresErrors(run) &&
      "exits 0 although it prints errors of a compiler or a linter. If any are left, the goal will need your review.",
    run.result.exitCodeOnly && "prints no test report that pi2 can read, so only its exit code is known.",
  ];
  return notes.flatMap((note) => (note ? `${labelOf(run)} ${note}` : []));
}
