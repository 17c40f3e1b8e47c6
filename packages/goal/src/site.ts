import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Snapshots } from "@pi2/agent-core";
import { BranchCheckout } from "./git/branch-checkout.ts";
import type { Change } from "./git/changes.ts";
import { leftoversOf, withoutLeftovers } from "./git/leftovers.ts";
import { runGit } from "./git/run-git.ts";
import { requireCleanRepository } from "./git/work-tree.ts";
import type { GoalFile, GoalState } from "./state.ts";
import { GoalError, type OpenWorker, type Worker } from "./worker.ts";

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
  /** Whether the application writes its own output to this file, which is then nobody's work. */
  isOutput(path: string): boolean;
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
  /** Nothing has been set up or worked on there yet. */
  isFresh: boolean;
}

/** As `| tee log` and `nohup` make them. */
const LOG = /(^|[/.])log$|(^|\/)nohup\.out$/;

export async function openSite({ state, folder: own }: GoalFile, ports: GoalPorts): Promise<Site> {
  const { spec, subfolder, rounds } = state;
  const { env, root } = ports;
  const resume = rounds.length > 0;
  const now = await originOf(ports);
  if (!resume) state.origin = now;
  if (spec.branch === undefined) {
    const { branch } = state.origin;
    if (branch && now.branch !== branch)
      throw new GoalError(`That goal began on the branch ${branch}. Switch back to it, or start a new goal.`);
    if (spec.parallel) await requireCleanRepository(root, env, (changes) => changesOfUser(changes, state, ports));
    return { root, cwd: join(root, subfolder), isFresh: !resume, lead: await ports.openLead() };
  }
  const folder = join(ports.checkouts, "branch");
  // Only a kill leaves a checkout behind.
  const isFresh = !resume || !existsSync(folder);
  const checkout = await BranchCheckout.open({
    repo: root,
    folder,
    branch: spec.branch,
    plans: join(own, "plans"),
    env,
    resume,
  });
  const cwd = join(checkout.root, subfolder);
  try {
    return { root: checkout.root, cwd, checkout, isFresh, lead: await ports.openLead(cwd) };
  } catch (error) {
    await (resume ? checkout.remove({ keepUnmerged: false }) : checkout.abandon());
    throw error;
  }
}

/** Those that keep a parallel goal from starting in place. Logs do not, and are noted so that no commit takes them. */
function changesOfUser(changes: Change[], state: GoalState, { root, isOutput }: GoalPorts): Change[] {
  const isLog = ({ path, kind }: Change) => kind === "new" && (LOG.test(path) || isOutput(join(root, path)));
  state.leftovers = [...new Map([...state.leftovers, ...leftoversOf(root, changes.filter(isLog))])];
  // After a kill, anything may be the lead's own work.
  if (state.rounds.length > 0 && state.outcome === undefined) return [];
  const others = changes.filter((change) => !isLog(change));
  return withoutLeftovers(root, others, state.uncommitted ?? [], () => true);
}

/** Resolves to the branch that holds work which was never committed. */
export async function leave({ lead, checkout }: Site, { rounds }: GoalState): Promise<string | undefined> {
  await lead.close();
  if (rounds.length > 0) return checkout?.remove({ keepUnmerged: true });
  await checkout?.abandon();
  return undefined;
}

/** Where the user's repository stands; empty if there is none. */
async function originOf({ root, env }: GoalPorts): Promise<GoalState["origin"]> {
  const ask = (...args: string[]) => runGit(args, { cwd: root, env }).catch(() => undefined);
  const [commit, branch] = await Promise.all([
    ask("rev-parse", "--verify", "HEAD"),
    ask("symbolic-ref", "--short", "HEAD"),
  ]);
  return { commit, branch };
}
