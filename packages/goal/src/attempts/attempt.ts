// An attempt is a goal of its own, with its state in the real goal's folder and its files in a checkout.
import { isUtf8 } from "node:buffer";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { eventUsage, type Hooks } from "@pi2/agent-core";
import { isWithin, Roots } from "../checkout/paths.ts";
import { type Provision, provision } from "../checkout/provision.ts";
import { copyWorkTree } from "../checkout/work-tree-copy.ts";
import type { Verification } from "../checks/result.ts";
import { realPath, statOf } from "../disk.ts";
import { GoalError } from "../errors.ts";
import type { GoalEvent } from "../events.ts";
import { digestOfCopy } from "../guard/copies.ts";
import { loadState, originalOf, saveState } from "../guard/state.ts";
import type { LocalRun } from "../local-rounds.ts";
import { installedRecordOf } from "../start.ts";
import { addSpend, type GoalState, newState } from "../state.ts";
import { Status } from "../status.ts";
import { readStored, writeStored } from "../stored.ts";
import { StoredGoal } from "../stored-goal.ts";
import type { Workspace } from "../workspace.ts";
import type { AttemptSummary } from "./record.ts";

/** A run whose guard is not in place yet. */
export type OpenedRun = Omit<LocalRun, "verifier">;

export interface Attempt extends LocalRun {
  summary: AttemptSummary;
  /** The last run of its checks, which is no round if the turn before it was cut short. */
  checked?: Verification;
}

export const attemptsFolderOf = (goal: StoredGoal) => join(goal.folder, "attempts");
export const attemptCheckoutsOf = (goal: StoredGoal) => join(goal.store.checkoutsOf(goal), "attempts");

/** It has the project's name, which some tools take for that of the package. */
export const attemptRootOf = (goal: StoredGoal, number: number) =>
  join(attemptCheckoutsOf(goal), String(number), basename(goal.store.root) || "project");

export interface AttemptOptions {
  summary: AttemptSummary;
  signal: AbortSignal;
  onEvent(event: GoalEvent): void;
  /** Makes a new checkout from these files. Without it, the attempt goes on in the one that it has. */
  from?: OpenedRun;
}

export async function openAttempt(lead: OpenedRun, options: AttemptOptions): Promise<OpenedRun> {
  const { summary, signal, onEvent, from } = options;
  const { store, spec, state } = lead.goal;
  const folder = join(attemptsFolderOf(lead.goal), String(summary.number));
  const target = attemptRootOf(lead.goal, summary.number);
  const record = join(folder, "checkout.json");
  if (from) writeStored(record, { provision: await makeCheckout(from, target, signal) });
  const provided = readStored<{ provision: Provision }>(record, "provision")?.provision;
  if (!provided || !existsSync(target))
    throw new GoalError(`The checkout of attempt ${summary.number} is gone. Discard the goal, and start it again.`);

  const place = { root: realPath(target), cwd: join(realPath(target), state.subfolder) };
  const goal = new StoredGoal(store, folder, from && { ...newState(state), ...workOf(from, place.root), tries: 0 });
  if (from?.goal.state.rounds.length) {
    copyGuard(from, goal, place.root);
    copyInstalledRecord(from.goal, goal);
  }
  // A resume may have changed the limits.
  goal.state.spec = { ...spec, attempts: undefined };
  const request = { ...place, env: provided.env, task: `attempt-${summary.number}`, isAttempt: true };
  const agent = await lead.ports.openAgent(request);
  const workspace: Workspace = { ...place, agent, provision: provided, isFresh: from !== undefined };
  const own = [countSpend(summary), keepApart(lead.goal, place.root)];
  const ports = { ...lead.ports, signal, hooks: () => [...own, ...lead.ports.hooks()] };
  return { goal, workspace, ports, status: new Status(goal.state, onEvent) };
}

async function makeCheckout({ goal, workspace, ports }: OpenedRun, target: string, signal: AbortSignal) {
  const { spec, subfolder } = goal.state;
  const inherited = workspace.provision?.env;
  const copy = { source: workspace.root, target, env: { ...ports.env, ...inherited }, signal };
  await copyWorkTree({ ...copy, project: goal.store.root });
  const commands = [...spec.until, ...spec.holdout];
  const made = await provision({ ...copy, commands, subfolder, filesOnly: Boolean(spec.setup) });
  return { ...made, env: { ...inherited, ...made.env } };
}

/** The state of the work: without what belongs to the goal as a whole, or to one place's files. */
export function workIn(state: GoalState): Partial<GoalState> {
  const { id, spec, subfolder, confinement, lastConfinement, session, followsConversation, origin, ...rest } = state;
  const { tip, kept, usage, cost, outcome, pullRequest, leftovers, snapshots, attempts, ...work } = rest;
  return work;
}

/** That of `run`, for another place. The output of the checks and the model's words name the checkout. */
export function workOf({ goal, workspace }: OpenedRun, root: string): Partial<GoalState> {
  const roots = new Roots(workspace.root, root);
  const relocate = (_: string, value: unknown) => (typeof value === "string" ? roots.relocate(value) : value);
  return JSON.parse(JSON.stringify(workIn(goal.state)), relocate);
}

/** What the user has said, what was refused, and the count of tries are of all attempts, and stay. */
export function replaceWork(state: GoalState, work: Partial<GoalState>): void {
  const { messages, refused, tries } = state;
  for (const field of Object.keys(workIn(state))) Reflect.deleteProperty(state, field);
  Object.assign(state, work, { messages, refused, tries });
}

/** Gives `to`, which works in `root`, the baseline and the originals of `from`. */
export function copyGuard(from: OpenedRun, to: StoredGoal, root: string): void {
  const [source, target] = [join(from.goal.folder, "guard"), join(to.folder, "guard")];
  rmSync(join(target, "originals"), { recursive: true, force: true });
  cpSync(join(source, "originals"), join(target, "originals"), { recursive: true, verbatimSymlinks: true });
  const roots = new Roots(from.workspace.root, root);
  const state = loadState(source);
  if (!state) throw new GoalError(`${source} is damaged, so that goal cannot go on. Start a new one with --goal.`);
  for (const [index, file] of state.files.entries()) {
    if (!file.ignored) continue;
    const original = originalOf(target, index);
    const isIntact = digestOfCopy(original) === file.digest;
    relocateText(original, roots);
    if (isIntact) file.digest = digestOfCopy(original);
  }
  saveState(target, state);
}

/** Only as the start of a new record, which then knows what the checks write among the installed packages. */
export function copyInstalledRecord(from: StoredGoal, to: StoredGoal): void {
  if (existsSync(installedRecordOf(from))) cpSync(installedRecordOf(from), installedRecordOf(to));
}

const MAX_TEXT_BYTES = 8 * 1024 * 1024;

/** Makes a text file that names the source name the target. */
export function relocateText(file: string, roots: Roots): void {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size > MAX_TEXT_BYTES) return;
  const bytes = readFileSync(file);
  if (bytes.includes(0) || !isUtf8(bytes) || !roots.namesSource(bytes.toString())) return;
  // It may be read-only.
  rmSync(file);
  writeFileSync(file, roots.relocate(bytes.toString()), { mode: stats.mode });
}

function countSpend(summary: AttemptSummary): Hooks {
  return {
    name: "spend of the attempt",
    onSpend({ usage, cost }) {
      const total = addSpend({ usage: summary.usage, cost: summary.cost_usd }, { usage: eventUsage(usage), cost });
      Object.assign(summary, { usage: total.usage, cost_usd: total.cost });
    },
  };
}

/** The sandbox does this for commands. File tools run outside it. */
function keepApart(goal: StoredGoal, root: string): Hooks {
  const others = [attemptCheckoutsOf(goal), attemptsFolderOf(goal)].map(realPath);
  return {
    name: "attempts apart",
    beforeToolCall({ effects }) {
      for (const effect of effects) {
        if (effect.kind !== "read" && effect.kind !== "write") continue;
        const path = realPath(effect.path);
        if (isWithin(root, path)) continue;
        const isTree = effect.kind === "read" && effect.tree;
        if (others.some((folder) => isWithin(folder, path) || (isTree && isWithin(path, folder))))
          return { block: `${effect.path} holds other attempts at this goal. Stay in ${root}.` };
        if (effect.kind === "write" && isWithin(goal.store.root, path))
          return { block: `${effect.path} is in the user's own copy of the project. Write to yours, in ${root}.` };
      }
    },
  };
}
