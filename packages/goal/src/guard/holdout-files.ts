// A model that can read a holdout's tests can write code for just those.
import { basename, isAbsolute } from "node:path";
import { totalOf } from "../checks/report.ts";
import { type JudgedRun, type RunOptions, runChecks, runJudged } from "./judged-run.ts";
import type { Guard } from "./options.ts";
import { saveState } from "./state.ts";
import { bytecodeOf } from "./swap.ts";

/** After so many runs that name a file which they need, none in the project stays hidden. */
const MAX_TRIES = 3;

/** Keeps the model and its commands from reading the files that only holdouts use. */
export function hideHoldoutFiles({ agent, root, state, isReleased }: Guard): void {
  const paths = (state.hidden ?? []).filter((path) => !isReleased(path));
  agent.hide?.(paths.flatMap((path) => [path, ...bytecodeOf(isAbsolute(path) ? "/" : root, path)]));
}

/** Hides them, but for those without which a visible check would not run as it did. Resolves to a note on those. */
export async function chooseHiddenFiles(guard: Guard, runs: JudgedRun[], signal: AbortSignal): Promise<string[]> {
  const { agent, state } = guard;
  const inside = state.files.flatMap(({ path, secret }) => (secret ? path : []));
  const outside = state.hidden ?? [];
  let hidden = inside;
  const hide = () => {
    state.hidden = [...outside, ...hidden];
    hideHoldoutFiles(guard);
  };
  hide();
  if (!agent.hide) return [];

  const notes = new Set<string>();
  for (const before of runs.filter(({ result }) => !result.holdout)) {
    for (let tries = 1; hidden.length > 0; tries++) {
      const now = await runJudged(guard, before.index, { exec: agent.exec, signal });
      const needed = hidden.filter((path) => isNamedMoreOften(basename(path), now, before));
      if (needed.length === 0 && isAlike(now, before)) break;
      hidden = needed.length > 0 && tries < MAX_TRIES ? hidden.filter((path) => !needed.includes(path)) : [];
      hide();
      notes.add(
        `The check \`${before.command}\` uses files of a holdout, so the model can read those. To hide them, move them out of the project.`,
      );
    }
  }
  return [...notes];
}

/**
 * A check that failed at the baseline may only now get as far as a hidden file. Once the holdouts pass, one that passes
 * with those files gets them. Resolves to whether it has.
 */
export async function showFilesIfNeeded(guard: Guard, runs: JudgedRun[], options: RunOptions): Promise<boolean> {
  const { agent, state, folder } = guard;
  const failed = runs.filter(({ result }) => !result.ok);
  const outside = state.hidden?.filter((path) => isAbsolute(path));
  if (!agent.hide || outside?.length === state.hidden?.length) return false;
  if (failed.length === 0 || failed.some(({ result }) => result.holdout)) return false;
  const indexes = failed.map(({ index }) => index);
  const again = await agent.inFreshSandbox((exec) => runChecks(guard, { ...options, exec }, indexes));
  if (!again.some(({ result }) => result.ok)) return false;
  state.hidden = outside;
  saveState(folder, state);
  hideHoldoutFiles(guard);
  return true;
}

/** As in an error about a file that cannot be read. */
const isNamedMoreOften = (name: string, now: JudgedRun, before: JudgedRun) =>
  now.output.split(name).length > before.output.split(name).length;

function isAlike(now: JudgedRun, before: JudgedRun): boolean {
  const facts = ({ result, report }: JudgedRun) => [result.exitCode, result.loadError, totalOf(report).ran].join();
  return facts(now) === facts(before);
}
