import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { EventUsage, Outcome } from "@pi2/agent-core";
import type { Verification } from "./checks/result.ts";
import type { Leftovers } from "./git/leftovers.ts";
import { type Monitor, NEW_MONITOR } from "./monitor.ts";
import type { RemoteRun } from "./remote/contract.ts";
import type { GoalSpec } from "./spec.ts";
import { readStored, writeStored } from "./stored.ts";
import { GoalError } from "./worker.ts";

/** All that a goal needs in order to go on after a kill. */
export interface GoalState {
  spec: GoalSpec;
  /** The working folder, relative to the workspace root. */
  subfolder: string;
  /** What held the model back, which a resume must not drop. */
  confinement: { mode: string; deny: string[]; sandbox?: boolean };
  /** The session that it is logged in; empty if none. */
  session: string;
  /** The baseline, then each finished round. Only the last keeps its excerpts. */
  rounds: Verification[];
  monitor: Monitor;
  /** Snapshots of the files at the start, and after the best round. */
  snapshots: { start?: string; best?: string };
  /** What the model is to be told in the next round, beside the failures. */
  advice: ("replan" | "regressed")[];
  /** The ids of the plan's tasks that have been verified. */
  verified: string[];
  /** The tasks that the last round's workers could not finish. */
  failedTasks: { id: string; reason: string }[];
  /** Branches that hold work which was not merged. */
  kept: string[];
  /** How many rungs of the ladder it has climbed for lack of progress. */
  climbs: number;
  /** Where the user's repository stood at the start. */
  origin: { commit?: string; branch?: string };
  /** What the set-up and the baseline left in it. */
  leftovers: Leftovers;
  /** What was uncommitted in it when a parallel goal stopped, which a resume need not object to. */
  uncommitted?: Leftovers;
  /** What would have admitted the calls that the policy refused. */
  refused: string[];
  usage: EventUsage;
  /** In USD; null once a request had no price. */
  cost: number | null;
  outcome?: Outcome;
  /** For a goal that runs on other machines. */
  remote?: RemoteRun;
}

/** A goal's state in a private folder of its own. */
export class GoalFile {
  readonly folder: string;
  readonly state: GoalState;

  private constructor(folder: string, state: GoalState) {
    this.folder = folder;
    this.state = state;
  }

  static create(folder: string, given: Pick<GoalState, "spec" | "subfolder" | "session" | "confinement">): GoalFile {
    const usage = { input: 0, output: 0, cache_read: 0, cache_write: 0 };
    const lists = { rounds: [], advice: [], verified: [], failedTasks: [], kept: [], leftovers: [], refused: [] };
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return new GoalFile(folder, {
      ...given,
      ...lists,
      monitor: NEW_MONITOR,
      snapshots: {},
      climbs: 0,
      origin: {},
      usage,
      cost: 0,
    });
  }

  static exists(folder: string): boolean {
    return existsSync(join(folder, "state.json"));
  }

  static read(folder: string): GoalFile {
    const state = readStored<GoalState>(join(folder, "state.json"), "spec", "confinement", "rounds", "monitor");
    if (!state) throw new GoalError(`${folder} holds no goal.`);
    return new GoalFile(folder, state);
  }

  /** Applies `change`, and replaces the file in one step. */
  save(change: Partial<GoalState> = {}): void {
    writeStored(join(this.folder, "state.json"), Object.assign(this.state, change));
  }
}
