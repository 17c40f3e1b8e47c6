import { rmSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { GoalError } from "./errors.ts";
import { idOf } from "./folders.ts";
import type { RemoteRun } from "./remote/contract.ts";
import type { GoalOutcome, GoalReport } from "./report.ts";
import type { GoalSpec } from "./spec.ts";
import { type GoalState, newState } from "./state.ts";
import type { GoalStore } from "./store.ts";
import { readStored, writeStored } from "./stored.ts";

/** A goal, with its state in a private folder of its own. A `GoalStore` makes and finds them. */
export class StoredGoal {
  readonly id: string;
  /** @internal */
  readonly store: GoalStore;
  /** @internal */
  readonly folder: string;
  /** @internal */
  state: GoalState;

  /** @internal */
  constructor(store: GoalStore, folder: string, state = readState(folder)) {
    this.id = state.id;
    this.store = store;
    this.folder = folder;
    this.state = state;
  }

  get spec(): Readonly<GoalSpec> {
    return this.state.spec;
  }

  /** Nothing while it runs, and after a kill. */
  get outcome(): GoalOutcome | undefined {
    return this.state.outcome;
  }

  /** @internal Applies `change`, and replaces the file in one step. */
  save(change: Partial<GoalState> = {}): void {
    if ("outcome" in change && !change.outcome) rmSync(join(this.folder, "ending.json"), { force: true });
    writeStored(join(this.folder, "state.json"), Object.assign(this.state, change));
  }

  /** @internal Keeps the report, and what the application adds to it, until the goal goes on. */
  saveEnding(ending: { report: GoalReport }): void {
    writeStored(join(this.folder, "ending.json"), ending);
  }

  /** @internal Nothing while it runs, after a kill, and for a goal of release 0.1. */
  readEnding<Ending extends { report: GoalReport }>(): Ending | undefined {
    return orNothing(() => readStored<Ending>(join(this.folder, "ending.json"), "report"));
  }
}

function readState(folder: string): GoalState {
  const state = readStored<GoalState | StateV1>(join(folder, "state.json"), "spec", "confinement", "rounds", "monitor");
  if (!state) throw new GoalError(`${folder} holds no goal.`);
  return "climbs" in state ? fromVersion1({ ...state, id: idOf(folder) }) : state;
}

interface StateV1 extends Omit<GoalState, "refused" | "remote"> {
  climbs: number;
  /** Only the flags that would have admitted the calls. */
  refused: string[];
  remote?: Omit<RemoteRun, "gitRemote" | "revision" | "resumeCount"> & {
    depot: RemoteRun["gitRemote"];
    point: RemoteRun["revision"];
    leg: number;
  };
}

function fromVersion1({ climbs, refused, remote, ...rest }: StateV1): GoalState {
  const state: GoalState = {
    ...newState(rest),
    ...rest,
    spec: { ...rest.spec, keepGreen: false },
    escalations: climbs,
    refused: refused.map((remedy) => ({ reason: "A call was refused.", remedy })),
  };
  if (!remote) return state;
  const { depot, point, leg, ...same } = remote;
  return { ...state, remote: { ...same, gitRemote: depot, revision: point, resumeCount: leg - 1 } };
}
