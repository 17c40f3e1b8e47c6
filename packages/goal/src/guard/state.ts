import { join } from "node:path";
import type { Report } from "../checks/report.ts";
import type { Baseline } from "../checks/result.ts";
import { readStored, writeStored } from "../stored.ts";
import type { Usage } from "./settings/formats.ts";
import type { LinkedFolder } from "./test-files/links.ts";

export interface GuardedFile {
  /** Relative to the root. */
  path: string;
  /** A test, a fixture or a snapshot, which the model may change. Any other file is locked: changes are undone. */
  editable?: boolean;
  /** For a file with other jobs, the settings that it had. With none, it is only watched for new ones. */
  settings?: string[];
  /** A holdout names it, so nothing else may. */
  secret?: boolean;
  /** Git does not have it, so a checkout may not. */
  ignored?: boolean;
  /** The checks themselves write to it. */
  rewritten?: boolean;
  /** Of its copy. A goal of release 0.1 has none until it is resumed. */
  digest?: string;
}

/** How one check ran at the baseline. `ok` is its exit code alone. */
export interface BaselineRun {
  ok: boolean;
  report: Report;
  /** Set if runs on the same files differed: the tests that failed in only some. */
  flaky?: string[];
}

/** What the guard knows of the start. The copy of `files[n]` is `originals/n`, beside the state. */
export interface GuardState {
  files: GuardedFile[];
  usage: Usage;
  ignoreRules: Record<string, string>;
  /** Unprotected files of the start that would otherwise be taken for new tests or new configuration. */
  known: string[];
  /** What the runners' settings and the checks' arguments pick as tests. */
  testGlobs?: string[];
  /** The folders that a test folder links to. */
  linkedFolders?: LinkedFolder[];
  /** The files of holdouts that the model may not read. Those outside the root are absolute. */
  hidden?: string[];
  hadTests: boolean;
  /** Some test of the start says that it may be skipped. */
  hadSkips: boolean;
  /** The project runs Python's doctest. */
  doctests?: boolean;
  /** For each check, whether it ran nothing that could fail. */
  wasIdle: boolean[];
  baseline?: { verification: Baseline; runs: BaselineRun[] };
}

export const loadState = (folder: string) => readStored<GuardState>(join(folder, "guard.json"), "files", "usage");

export const saveState = (folder: string, state: GuardState) => writeStored(join(folder, "guard.json"), state);

export const originalOf = (folder: string, index: number) => join(folder, "originals", String(index));
