import { join } from "node:path";
import type { Snapshots } from "@pi2/agent-core";
import type { GoalEvent } from "./events.ts";
import { BranchCheckout } from "./git/branch-checkout.ts";
import { requireCleanRepository } from "./git/work-tree.ts";
import type { GoalState } from "./state.ts";
import type { OpenWorker, Worker } from "./worker.ts";

/** What the application lends a goal. */
export interface GoalPorts {
  /** The user's workspace. */
  root: string;
  /** For git, which the goal runs itself. */
  env: Readonly<Record<string, string | undefined>>;
  /** A folder of the goal's own, for checkouts. */
  checkouts: string;
  /** The agent that leads the work: the session's own, or with `cwd` one in that checkout. */
  openLead(cwd?: string): Promise<Lead>;
  openWorker: OpenWorker;
  emit(event: GoalEvent): void;
  signal: AbortSignal;
}

export interface Lead extends Worker {
  snapshots: Snapshots;
  /** Whether the escalation ladder has a rung above the model in use. */
  canClimb(): boolean;
  climb(): void;
}

/** Where a goal is worked on: in place, or with a branch in a checkout of its own. */
export interface Site {
  root: string;
  cwd: string;
  lead: Lead;
  checkout?: BranchCheckout;
}

export async function openSite({ spec, subfolder, rounds, outcome }: GoalState, ports: GoalPorts): Promise<Site> {
  const { env, root } = ports;
  const resume = rounds.length > 0;
  if (spec.branch === undefined) {
    // After a kill, what is uncommitted may be the lead's own work.
    const killed = resume && outcome === undefined;
    if (spec.parallel && !killed) await requireCleanRepository(root, env);
    return { root, cwd: join(root, subfolder), lead: await ports.openLead() };
  }
  const checkout = await BranchCheckout.open({
    repo: root,
    folder: join(ports.checkouts, "branch"),
    branch: spec.branch,
    env,
    resume,
  });
  const cwd = join(checkout.root, subfolder);
  try {
    return { root: checkout.root, cwd, checkout, lead: await ports.openLead(cwd) };
  } catch (error) {
    await checkout.remove({ keepUnmerged: false });
    throw error;
  }
}
