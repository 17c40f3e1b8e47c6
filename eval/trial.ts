// One agent on one task, once. The agent's run and its verdict are kept apart, so that the first is never paid twice.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { copyExactly } from "../bench/replay/restore.ts";
import { type AgentRun, runAgent, type Surroundings } from "./agent.ts";
import { remove } from "./sandbox.ts";
import { readJson, type Store, writeJson } from "./store.ts";
import type { Variant } from "./variants.ts";
import { judge, type Prepared } from "./verdict.ts";

export interface Trial {
  prepared: Prepared;
  variant: Variant;
  /** From 1. */
  repeat: number;
}

export interface Result extends AgentRun {
  task: string;
  variant: string;
  repeat: number;
  solved: boolean;
  /** Why it is not solved. */
  why?: string;
}

const folderOf = ({ prepared, variant, repeat }: Trial, store: Store) =>
  store.trialFolder(prepared.task, variant.name, repeat);

export const resultOf = (trial: Trial, store: Store) => readJson<Result>(join(folderOf(trial, store), "result.json"));
export const agentRunOf = (trial: Trial, store: Store) =>
  readJson<AgentRun>(join(folderOf(trial, store), "agent.json"));

/** A result that is `unscored` is not kept, so the next run tries it again. */
export async function runTrial(
  trial: Trial,
  store: Store,
  surroundings: Surroundings,
  onSpend: (cost: number) => void,
): Promise<Result> {
  const { prepared, variant, repeat } = trial;
  const folder = folderOf(trial, store);
  const work = join(folder, "work");
  const which = { task: prepared.task.name, variant: variant.name, repeat };

  let run = agentRunOf(trial, store);
  if (!run) {
    await remove(folder);
    await mkdir(folder, { recursive: true });
    await copyExactly(prepared.start, work);
    run = await runAgent(prepared, variant, folder, surroundings, onSpend);
    if (run.unscored) {
      await remove(work);
      return { ...which, ...run, solved: false };
    }
    store.markInUse();
    writeJson(join(folder, "agent.json"), run);
  }
  const { sandbox, options } = surroundings;
  const { solved, why } = await judge(prepared, work, join(folder, "tests.log"), { sandbox, ...options });
  const result = { ...which, solved, why, ...run };
  writeJson(join(folder, "result.json"), result);
  if (!options.keep) await remove(work);
  return result;
}
