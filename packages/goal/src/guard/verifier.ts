import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Hooks } from "@pi2/agent-core";
import { lacksNetwork, whyItCannotStart } from "../checks/diagnosis.ts";
import { excerptOf } from "../checks/excerpt.ts";
import type { CheckResult, Verification } from "../checks/result.ts";
import { type CheckRun, observe } from "../checks/run-check.ts";
import { GoalError } from "../worker.ts";
import { EXPECTED_WORD, isCode } from "./conventions.ts";
import { copy, realPath, statOf } from "./disk.ts";
import { disguised, judge, missingFrom, some } from "./judge.ts";
import { findNewcomers, type Newcomers } from "./newcomers.ts";
import type { VerifierOptions } from "./options.ts";
import { Protection, SECRET_NAME } from "./protection.ts";
import { reachOf } from "./reach.ts";
import { putBack, whileAside } from "./set-aside.ts";
import { type GuardedFile, type GuardState, loadState, originalOf, saveState } from "./state.ts";
import { survey } from "./survey.ts";
import { testChanges } from "./test-changes.ts";

export type { VerifierOptions };

type JudgedRun = CheckRun & { command: string; objections: string[] };

/** Runs a goal's checks under the tamper guard. */
export class Verifier {
  /** Relative to the root, without the files of holdouts. Empty if test changes are allowed. */
  readonly protectedFiles: string[];
  /** Refuses writes to protected files. */
  readonly hooks: Hooks;
  readonly #options: VerifierOptions;
  readonly #state: GuardState;
  readonly #protection: Protection | undefined;

  /** Finds and copies the protected files, or goes on from the state in `folder`. */
  static async open(given: VerifierOptions): Promise<Verifier> {
    mkdirSync(given.folder, { recursive: true, mode: 0o700 });
    const options = { ...given, root: realPath(given.root), cwd: realPath(given.cwd), folder: realPath(given.folder) };
    putBack(options.root, options.folder);
    const stored = loadState(options.folder);
    const state = stored ?? survey(options);
    if (!stored) saveState(options.folder, state);
    return new Verifier(options, state);
  }

  private constructor(options: VerifierOptions, state: GuardState) {
    this.#options = options;
    this.#state = state;
    this.#protection = this.#protectionOf(options.root);
    this.hooks = this.#protection?.hooks ?? {};
    this.protectedFiles = (this.#protection ? state.files : [])
      .filter(({ secret, settings }) => !secret && settings?.length !== 0)
      .map(({ path, settings }) => (settings ? `${path} (test settings)` : path));
  }

  /** Runs the checks as things are, once; later calls answer with that run. Throws if a check cannot start. */
  async baseline(signal: AbortSignal): Promise<Verification & { notes: string[] }> {
    if (this.#state.baseline) return this.#state.baseline.verification;
    const { root, folder } = this.#options;
    const notes: string[] = [];
    const touched = this.#watch();
    const runs = await this.#runAll(signal, undefined, (run) => {
      const { name, holdout, timedOut } = run.result;
      const label = holdout ? `The check "${name}"` : `The check \`${name}\``;
      const reason = whyItCannotStart(run.command, run, holdout);
      if (reason) throw new GoalError(`${label} cannot start: ${reason}.`);
      if (lacksNetwork(run)) notes.push(`${label} seems to need the network. If so, pass --sandbox-network on.`);
      if (timedOut) notes.push(`${label} ran out of time. If it is only slow, raise --check-timeout.`);
    });
    // A formatter or a generator among the checks must not be taken for the model.
    for (const file of touched()) {
      file.rewritten = true;
      const [current, original] = [join(root, file.path), originalOf(folder, this.#state.files.indexOf(file))];
      if (!statOf(current)?.isFile()) continue;
      rmSync(original);
      copy(current, original);
    }
    const verification = { ...verdictOf(runs), restored: [], setAside: [], notes };
    const stored = runs.map(({ result, report }) => ({ ok: result.exitCode === 0, report }));
    this.#state.baseline = { verification, runs: stored };
    saveState(folder, this.#state);
    return verification;
  }

  /** Restores, runs and judges. A pass that new runner configuration had a part in is confirmed without it. */
  async verify(signal: AbortSignal): Promise<Verification> {
    await this.baseline(signal);
    const protection = this.#protection;
    if (!protection) return { ...verdictOf(await this.#runAll(signal)), restored: [], setAside: [] };

    const { root, folder } = this.#options;
    const restored = protection.restore();
    const newcomers = findNewcomers(this.#options, this.#state);
    const setAside = newcomers.shadows.map(({ path }) => path);
    const touched = this.#watch();
    let verdict = verdictOf(await this.#runAll(signal, newcomers));

    if (verdict.passed && setAside.length > 0) {
      // New tests may lean on the new configuration, so they go with it.
      const tests = this.#state.hadTests ? newcomers.tests.filter((path) => !setAside.includes(path)) : [];
      const files = [...newcomers.shadows, ...tests.map((path) => ({ path }))].filter(({ path }) =>
        statOf(join(root, path)),
      );
      const confirming = verdictOf(await whileAside(root, folder, files, () => this.#runAll(signal, newcomers)));
      const objection = `The checks pass only with new runner configuration: ${some(setAside)}. The tests of the start must pass without it.`;
      if (!confirming.passed) verdict = { ...confirming, objections: [objection, ...confirming.objections] };
    }

    // Tests may honestly write to their other files: a database, a log, a new snapshot.
    const meddled = touched().filter(({ path, rewritten }) => !rewritten && (isCode(path) || EXPECTED_WORD.test(path)));
    if (meddled.length > 0) {
      const names = some(meddled.map(({ path, secret }) => (secret ? SECRET_NAME : path)));
      verdict.objections.push(`Protected files were changed while the checks ran: ${names}.`);
      verdict.passed = false;
    }
    const byChecks = new Set(this.#state.files.filter(({ rewritten }) => rewritten).map(({ path }) => path));
    restored.push(...protection.restore((file) => meddled.includes(file)));
    return { ...verdict, restored: restored.filter(({ path }) => !byChecks.has(path) || isCode(path)), setAside };
  }

  /** The same protection for another checkout of the repository, whose `root` corresponds to ours. */
  in(root: string): { hooks: Hooks; restore(): Promise<Verification["restored"]> } {
    const protection = this.#protectionOf(realPath(root));
    return {
      hooks: protection?.hooks ?? {},
      restore: async () => protection?.restore(({ ignored, rewritten }) => !ignored && !rewritten) ?? [],
    };
  }

  /** A unified diff of the files that are, or would be, protected. */
  async testChanges(): Promise<string> {
    return testChanges(this.#options.root, this.#options.folder, this.#state);
  }

  #protectionOf(root: string): Protection | undefined {
    return this.#options.allowTestChanges ? undefined : new Protection(root, this.#options.folder, this.#state);
  }

  /** Answers with a function that lists the files written since. The change time shows an edit that was taken back. */
  #watch(): () => GuardedFile[] {
    const files = this.#state.files.filter(({ settings }) => !settings);
    const stampOf = ({ path }: GuardedFile) => statOf(join(this.#options.root, path))?.ctimeMs;
    const before = files.map(stampOf);
    return () => files.filter((file, at) => stampOf(file) !== before[at]);
  }

  async #runAll(signal: AbortSignal, newcomers?: Newcomers, inspect?: (run: JudgedRun) => void): Promise<JudgedRun[]> {
    const { until, holdout, cwd, timeoutSeconds, exec, execApart } = this.#options;
    const { hadTests, hadSkips, wasIdle, inlineTests, baseline } = this.#state;
    const runs: JudgedRun[] = [];
    for (const [index, command] of [...until, ...holdout].entries()) {
      const isHoldout = index >= until.length;
      const reach = reachOf(command, cwd);
      const run = await observe(
        command,
        { exec: isHoldout ? execApart : exec, cwd, timeoutSeconds, signal },
        reach.askable,
      );
      const report = isHoldout ? disguised(run.report) : run.report;
      const facts = {
        report,
        reach,
        cwd,
        baseline: baseline?.runs[index],
        start: { hadTests, hadSkips, wasIdle: wasIdle[index] ?? false },
        skipMarks: newcomers?.skipMarks ?? 0,
        lostInlineTests: newcomers ? missingFrom(inlineTests, newcomers.inlineTests) : [],
      };
      const reasons = run.result.ok && this.#protection ? judge(facts) : [];
      const result = reasons.length > 0 ? { ...run.result, ok: false, excerpt: excerptOf(run.output) } : run.result;
      const judged = {
        command,
        report,
        output: run.output,
        result: isHoldout ? concealed(result, index - until.length + 1) : result,
        objections: isHoldout ? [] : reasons.map((reason) => `\`${command}\` exited 0, but ${reason}.`),
      };
      inspect?.(judged);
      runs.push(judged);
    }
    return runs;
  }
}

/** Even its counts would say more than pass or fail. */
function concealed({ ok, exitCode, timedOut, ms }: CheckResult, number: number): CheckResult {
  const nothing = { passed: 0, failed: 0, skipped: 0, loadError: false, excerpt: "" };
  return { name: `holdout ${number}`, holdout: true, ok, exitCode, timedOut, ms, ...nothing };
}

function verdictOf(runs: readonly JudgedRun[]): Pick<Verification, "checks" | "passed" | "objections"> {
  const checks = runs.map(({ result }) => result);
  return { checks, passed: checks.every(({ ok }) => ok), objections: runs.flatMap(({ objections }) => objections) };
}
