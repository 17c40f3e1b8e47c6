import { mkdirSync, rmSync } from "node:fs";
import { basename, extname, isAbsolute, join, relative } from "node:path";
import type { Hooks } from "@pi2/agent-core";
import { hidesExitCode, lacksNetwork, whyItCannotStart } from "../checks/diagnosis.ts";
import { totalOf } from "../checks/report.ts";
import type { Restored, Verification } from "../checks/result.ts";
import { aFew } from "../listed.ts";
import { GoalError } from "../worker.ts";
import { EXPECTED_WORD, isCode, isTestFile, matching } from "./conventions.ts";
import { copy, realPath, statOf } from "./disk.ts";
import { type JudgedRun, runJudged, verdictOf } from "./judged-run.ts";
import { findNewcomers, type Newcomers } from "./newcomers.ts";
import type { VerifierOptions } from "./options.ts";
import { Protection, SECRET_NAME } from "./protection.ts";
import { putBack, whileAside } from "./set-aside.ts";
import { type GuardedFile, type GuardState, loadState, originalOf, saveState } from "./state.ts";
import { survey } from "./survey.ts";
import { changedFiles, testChanges } from "./test-changes.ts";

/** The protection of one checkout. */
export interface CheckoutGuard {
  hooks: Hooks;
  restore(): Promise<Restored[]>;
}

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
    const [root, cwd, folder] = [realPath(given.root), realPath(given.cwd), realPath(given.folder)];
    const fromRoot = (glob: string) => (isAbsolute(glob) ? `./${relative(root, realPath(glob))}` : glob);
    const globs = { protect: given.protect.map(fromRoot), unprotect: given.unprotect.map(fromRoot) };
    const options = { ...given, ...globs, root, cwd, folder };
    putBack(options.root, options.folder);
    const stored = loadState(options.folder);
    const state = stored ?? (await survey(options));
    if (!stored) saveState(options.folder, state);
    return new Verifier(options, state);
  }

  /** The protected files in `root` that differ from the copies in `folder`. It changes nothing. */
  static async changedFiles(root: string, folder: string): Promise<string[]> {
    const state = loadState(folder);
    const changed = state ? (await changedFiles(root, folder, state)).filter(({ rewritten }) => !rewritten) : [];
    return changed.map(({ path, secret }) => (secret ? SECRET_NAME : path));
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
    const paths = this.#state.files.map(({ path }) => path);
    const notes = this.#options.protect
      .filter((glob) => !paths.some(matching([glob])))
      .map((glob) => `--protect ${glob} protects no file. A glob with a slash starts at ${root}.`);
    const touched = this.#watch();
    const runs: JudgedRun[] = [];
    for (const index of this.#indexes) {
      const run = await this.#run(index, signal);
      runs.push(run);
      const { name, holdout, timedOut } = run.result;
      const label = holdout ? `The check "${name}"` : `The check \`${name}\``;
      const reason = whyItCannotStart(run.command, run, holdout, root);
      if (reason) throw new GoalError(`${label} cannot start: ${reason}.`);
      if (lacksNetwork(run)) notes.push(`${label} seems to need the network. If so, pass --sandbox-network on.`);
      if (hidesExitCode(run.command))
        notes.push(`${label} has a pipe that hides a failing exit code. Leave the pipe out; pi2 shortens the output.`);
      if (timedOut) notes.push(`${label} ran out of time. If it is only slow, raise --check-timeout.`);
    }
    // A formatter or a generator among the checks must not be taken for the model.
    const written = new Set(touched());
    for (const [index, file] of this.#state.files.entries()) {
      if (!written.has(file)) continue;
      file.rewritten = true;
      const [current, original] = [join(root, file.path), originalOf(folder, index)];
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
    const restored = (await protection?.restore()) ?? [];
    const newcomers = protection && (await findNewcomers(this.#options, this.#state));
    const setAside = newcomers?.shadows.map(({ path }) => path) ?? [];
    const touched = this.#watch();
    const runs: JudgedRun[] = [];
    for (const index of this.#indexes) runs.push(await this.#run(index, signal, newcomers));
    if (!protection || !newcomers) return { ...verdictOf(runs), restored, setAside };

    const objections: string[] = [];
    if (verdictOf(runs).passed && setAside.length > 0 && !(await this.#confirm(runs, newcomers, signal))) {
      objections.push(
        `The checks pass only with new runner configuration: ${aFew(setAside)}. The tests of the start must pass without it.`,
      );
    }
    // Tests may honestly write to their other files: a database, a log, a new snapshot.
    const meddled = new Set(
      touched().filter(({ path, rewritten }) => !rewritten && (isCode(path) || EXPECTED_WORD.test(path))),
    );
    if (meddled.size > 0) {
      const names = aFew([...meddled].map(({ path, secret }) => (secret ? SECRET_NAME : path)));
      objections.push(`Protected files were changed while the checks ran: ${names}.`);
      restored.push(...(await protection.restore((file) => meddled.has(file))));
    }
    const outputs = new Set(
      this.#state.files.filter(({ path, rewritten }) => rewritten && !isCode(path)).map(({ path }) => path),
    );
    return { ...verdictOf(runs, objections), restored: restored.filter(({ path }) => !outputs.has(path)), setAside };
  }

  /** Runs the checks again without the new configuration. One that then fails takes its place in `runs`. */
  async #confirm(runs: JudgedRun[], newcomers: Newcomers, signal: AbortSignal): Promise<boolean> {
    const { root, folder } = this.#options;
    // New tests may lean on the new configuration, so they go with it.
    const tests = this.#state.hadTests ? newcomers.tests : [];
    const files = new Map([...tests.map((path) => ({ path })), ...newcomers.shadows].map((file) => [file.path, file]));
    // Without the new tests a coverage threshold may be missed, which says nothing against the old ones. But a new
    // Makefile, say, can also drop a step that is no test, so then the exit code stands.
    const testsSuffice =
      tests.length > 0 && newcomers.shadows.every(({ path }) => isTestFile(path) || basename(path) === "conftest.py");
    const stems = tests.map((path) => basename(path, extname(path)));
    await whileAside(
      root,
      folder,
      [...files.values()].filter(({ path }) => statOf(join(root, path))),
      async () => {
        for (const [index, { command }] of runs.entries()) {
          // A check that names a test which was still to be written has nothing to confirm.
          const then = this.#state.baseline?.runs[index]?.report;
          const isNew = (stem: string) =>
            command.includes(stem) && !this.#state.files.some(({ path }) => path.includes(stem));
          if (then && totalOf(then).ran === 0 && stems.some(isNew)) continue;
          const run = await this.#run(index, signal, newcomers);
          if (!run.result.ok && !(testsSuffice && run.testsHeld)) runs[index] = run;
        }
      },
    );
    return verdictOf(runs).passed;
  }

  /** The same protection for another checkout of the repository, whose `root` corresponds to ours. */
  in(root: string, lacking?: ReadonlySet<GuardedFile>): CheckoutGuard {
    const protection = this.#protectionOf(realPath(root));
    const applies = (file: GuardedFile) => !file.ignored && !file.rewritten && !lacking?.has(file);
    return { hooks: protection?.hooks ?? {}, restore: async () => protection?.restore(applies) ?? [] };
  }

  /**
   * For a checkout that no model has touched, where a difference is git's doing: it leaves out submodules and what the
   * user excludes, and may convert line ends.
   */
  async inNewCheckout(root: string): Promise<CheckoutGuard> {
    const guard = this.in(root, new Set(this.#state.files.filter(({ path }) => !statOf(join(root, path)))));
    await guard.restore();
    return guard;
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

  get #indexes(): number[] {
    return [...this.#options.until, ...this.#options.holdout].map((_, index) => index);
  }

  #run(index: number, signal: AbortSignal, newcomers?: Newcomers): Promise<JudgedRun> {
    return runJudged(index, { options: this.#options, state: this.#state, newcomers }, signal);
  }
}
