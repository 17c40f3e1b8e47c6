import { mkdirSync, rmSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { shortList } from "@pi2/ai/text";
import type { Baseline, Restored, Verification } from "../checks/result.ts";
import { realPath, statOf } from "../disk.ts";
import { runBaseline } from "./baseline.ts";
import { type ChangedFile, holdoutFiles, readChangedFiles } from "./changed-files.ts";
import { isCode, matching } from "./conventions.ts";
import { Copies } from "./copies.ts";
import { changedFiles, diffOf, findTestEdits, originalVersions } from "./edits.ts";
import { hideHoldoutFiles } from "./holdout-files.ts";
import { recordInstalledAnew } from "./installed.ts";
import { findNewFiles } from "./new-files.ts";
import type { Guard, VerifierOptions } from "./options.ts";
import { editsBehindFailures } from "./originals.ts";
import { Protection, shownPath } from "./protection.ts";
import { type GuardedFile, loadState, saveState } from "./state.ts";
import { survey } from "./survey.ts";
import { finishSwap } from "./swap.ts";
import { judgeRound } from "./verify.ts";

/** The locked files of one checkout. */
export interface CheckoutGuard {
  refusalOf: Protection["refusalOf"];
  restore(): Promise<Restored[]>;
}

/** The existing tests that were changed or deleted. */
export interface TestChanges {
  paths: string[];
  diff: string;
}

const nameOf = ({ path, settings }: GuardedFile) => (settings ? `${path} (test settings)` : path);

/** Runs a goal's checks under the tamper guard. */
export class Verifier {
  readonly #guard: Guard;
  readonly #protection: Protection | undefined;
  readonly #copies: Copies;

  /** Finds and copies the protected files, or goes on from the state in `folder`. */
  static async open(given: VerifierOptions): Promise<Verifier> {
    mkdirSync(given.folder, { recursive: true, mode: 0o700 });
    const [root, cwd, folder] = [realPath(given.root), realPath(given.cwd), realPath(given.folder)];
    const fromRoot = (glob: string) => (isAbsolute(glob) ? `./${relative(root, realPath(glob))}` : glob);
    const globs = { protect: given.protect.map(fromRoot), unprotect: given.unprotect.map(fromRoot) };
    const options = { ...given, ...globs, root, cwd, folder };
    finishSwap(root, folder);
    const stored = loadState(folder);
    const state = stored ?? (await survey(options));
    if (!stored) saveState(folder, state);
    return new Verifier({
      ...options,
      state,
      isReleased: given.allowTestChanges ? () => true : matching(globs.unprotect),
    });
  }

  /** The protected files in `root` that differ from the copies in `folder`, once any swap there is undone. */
  static async changedFiles(root: string, folder: string): Promise<string[]> {
    finishSwap(root, folder);
    const state = loadState(folder);
    const changed = state ? await changedFiles(root, folder, state) : [];
    return changed.map(shownPath);
  }

  private constructor(guard: Guard) {
    this.#guard = guard;
    this.#copies = new Copies(guard);
    if (guard.state.baseline) this.#copies.trustInstalledRecord();
    this.#protection = this.#protectionOf(guard.root);
    if (guard.state.baseline && guard.state.hidden?.length) hideHoldoutFiles(guard);
  }

  /** Relative to the root, without the files of holdouts. Empty if test changes are allowed. */
  get protectedFiles(): string[] {
    return this.#shownFiles().map(nameOf);
  }

  /** Those of them that are no tests, and may not change. */
  get lockedFiles(): string[] {
    return this.#shownFiles()
      .filter(({ editable }) => !editable)
      .map(nameOf);
  }

  /** Relative to the root. */
  get holdoutFiles(): string[] {
    return holdoutFiles(this.#guard);
  }

  changedWork(): Promise<ChangedFile[] | undefined> {
    return this.#withScratch((scratch) => readChangedFiles(this.#guard, scratch));
  }

  async changedLockedFiles(): Promise<string[]> {
    const { root, folder, state, isReleased } = this.#guard;
    await this.#copies.repair();
    const changed = (await changedFiles(root, folder, state)).filter(
      ({ path, editable }) => !editable && !isReleased(path),
    );
    return changed.map(shownPath);
  }

  /** Runs the checks as things are, once; later calls answer with that run. Rejects if a check cannot work here. */
  async baseline(signal: AbortSignal): Promise<Baseline> {
    const { baseline, files } = this.#guard.state;
    if (baseline) return baseline.verification;
    const surveyed = files.length;
    const verification = await runBaseline(this.#guard, signal);
    this.#copies.trustInstalledRecord();
    this.#protection?.add(files.slice(surveyed));
    return verification;
  }

  /** For a record of installed packages that was copied from another checkout. */
  async recordInstalledAnew(signal: AbortSignal): Promise<void> {
    const { root, installedRecord } = this.#guard;
    if (installedRecord) await recordInstalledAnew(root, installedRecord, signal);
    this.#copies.trustInstalledRecord();
  }

  /** Puts locked files back, runs the checks and judges them. With `examine`, a pass gets its `claim`. */
  async verify(signal: AbortSignal, { examine = true } = {}): Promise<Verification> {
    const [guard, protection] = [this.#guard, this.#protection];
    await this.baseline(signal);
    await guard.requireBranch?.();
    await this.#copies.repair();
    const outputs = new Set(
      guard.state.files.filter(({ path, rewritten }) => rewritten && !isCode(path)).map(({ path }) => path),
    );
    const locked = ((await protection?.restore()) ?? []).filter(({ path }) => !outputs.has(path));
    const work = await guard.start.changes();
    const unchanged = work?.length === 0 || undefined;
    return this.#withScratch(async (scratch) => {
      const files = { work, edits: await findTestEdits(guard, work ?? [], scratch), added: await findNewFiles(guard) };
      const judged = await judgeRound(guard, { files, protection, examine: examine && !unchanged, scratch, signal });
      const setAside = protection ? files.added.shadows.map(({ path }) => path) : [];
      const verification = { ...judged, restored: [...locked, ...judged.restored], setAside, unchanged };
      // The checks run the model's code.
      const altered = await this.#copies.repair();
      if (altered.length === 0) return verification;
      const objection = `The guard's copies were changed while the checks ran: ${shortList(altered)}.`;
      return { ...verification, passed: false, claim: undefined, objections: [...judged.objections, objection] };
    });
  }

  /** For a goal that stops early: puts back the locked files, and edits to tests that `last` still shows failing. */
  async restoreUnjudged(last?: Verification): Promise<Restored[]> {
    const [guard, protection] = [this.#guard, this.#protection];
    if (!protection) return [];
    await guard.requireBranch?.();
    const locked = await this.in().restore();
    const unmet = (guard.state.baseline?.runs ?? []).filter(
      ({ ok }, index) => !ok && !last?.checks[index]?.ok && index < guard.until.length,
    );
    const isUnreadable = guard.state.baseline?.verification.checks.some(
      ({ ok, holdout, exitCodeOnly }, index) => !ok && !holdout && exitCodeOnly && !last?.checks[index]?.ok,
    );
    return this.#withScratch(async (scratch) => {
      const { judged } = await findTestEdits(guard, (await guard.start.changes()) ?? [], scratch);
      const edits = isUnreadable ? judged : await editsBehindFailures(guard, unmet, judged);
      return [...locked, ...protection.replace(originalVersions(edits))];
    });
  }

  /** The locked files of this or another checkout of the repository, whose `root` corresponds to ours. */
  in(root = this.#guard.root, lacking?: ReadonlySet<GuardedFile>): CheckoutGuard {
    const protection = this.#protectionOf(realPath(root));
    const applies = (file: GuardedFile) => !file.ignored && !file.rewritten && !lacking?.has(file);
    return {
      refusalOf: (effect) => protection?.refusalOf(effect),
      restore: async () => {
        await this.#copies.repair();
        return protection?.restore(applies) ?? [];
      },
    };
  }

  /**
   * For a checkout that no model has touched, where a difference is git's doing: it leaves out what the user excludes,
   * and may convert line ends.
   */
  async inNewCheckout(root: string): Promise<CheckoutGuard> {
    const guard = this.in(root, new Set(this.#guard.state.files.filter(({ path }) => !statOf(join(root, path)))));
    await guard.restore();
    return guard;
  }

  testChanges(): Promise<TestChanges> {
    return this.#withScratch(async (scratch) => {
      const { judged, released } = await findTestEdits(this.#guard, (await this.#guard.start.changes()) ?? [], scratch);
      const edits = [...judged, ...released].sort((a, b) => (a.path < b.path ? -1 : 1));
      return { paths: edits.map(shownPath), diff: diffOf(edits, this.#guard.root) };
    });
  }

  #shownFiles(): GuardedFile[] {
    const { state, isReleased } = this.#guard;
    return state.files.filter(({ path, secret, settings }) => !secret && settings?.length !== 0 && !isReleased(path));
  }

  #protectionOf(root: string): Protection | undefined {
    return this.#guard.allowTestChanges ? undefined : new Protection(root, this.#guard);
  }

  async #withScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    const scratch = join(this.#guard.folder, "start");
    const clear = () => rmSync(scratch, { recursive: true, force: true });
    clear();
    return work(scratch).finally(clear);
  }
}
