import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "../checks/report.ts";
import type { Verification } from "../checks/result.ts";
import { GoalError } from "../worker.ts";
import { orNothing } from "./disk.ts";
import type { Usage } from "./settings/format.ts";

export interface GuardedFile {
  /** Relative to the root. */
  path: string;
  /** For a file with other jobs, the settings that it had. With none, it is only watched for new ones. */
  settings?: string[];
  /** A holdout names it, so nothing else may. */
  secret?: boolean;
  /** Git does not have it, so a checkout will not. */
  ignored?: boolean;
  /** The checks themselves write to it. */
  rewritten?: boolean;
}

/** What the guard knows of the start. The copy of `files[n]` is `originals/n`, beside the state. */
export interface GuardState {
  version: 1;
  files: GuardedFile[];
  usage: Usage;
  ignoreRules: Record<string, string>;
  /** Unprotected files of the start that would otherwise be taken for new tests or new configuration. */
  known: string[];
  hadTests: boolean;
  /** Some test of the start says that it may be skipped. */
  hadSkips: boolean;
  /** The Rust tests that the sources declared. */
  inlineTests: string[];
  /** For each check, whether it ran nothing that could fail. */
  wasIdle: boolean[];
  baseline?: { verification: Verification & { notes: string[] }; runs: { ok: boolean; report: Report }[] };
}

export function loadState(folder: string): GuardState | undefined {
  const path = join(folder, "guard.json");
  if (!existsSync(path)) return undefined;
  const state: GuardState | undefined = orNothing(() => JSON.parse(readFileSync(path, "utf8")));
  if (state?.version === 1) return state;
  throw new GoalError(`${path} is damaged, or from a newer pi2, so this goal cannot be resumed. Start it anew.`);
}

export const saveState = (folder: string, state: GuardState) => writeWhole(join(folder, "guard.json"), state);

export function writeWhole(path: string, value: unknown): void {
  writeFileSync(`${path}.new`, JSON.stringify(value), { flush: true });
  renameSync(`${path}.new`, path);
}

export const originalOf = (folder: string, index: number) => join(folder, "originals", String(index));
