import { fstatSync, lstatSync } from "node:fs";
import { resolve } from "node:path";
import type { Effect } from "@pi2/agent-core";
import { unfinishedTurnNote } from "@pi2/agent-core/internal";
import { UsageError } from "@pi2/ai/text";
import {
  type GoalAgent,
  type GoalChanges,
  type GoalEnd,
  type GoalPorts,
  type GoalSpec,
  runGoal,
  type StoredGoal,
} from "@pi2/goal";
import { BaselineError, needsAttempts, whileRunning } from "@pi2/goal/internal";
import { recordWrites } from "@pi2/session/internal";
import type { GoalInput, ResumeInput } from "../config/goal-options.ts";
import { noteEntry } from "../review/session-notes.ts";
import { checkoutRuntime, closeRuntime } from "../runtime/lifecycle.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { asUsageError, findGoal, goalsOf } from "../session/goals.ts";
import { commandEnvironment, redactJson } from "../setup/secrets.ts";
import { commandsOf, confinementOf, goalAgent, logGoalMessage, requirePermitted } from "./agents.ts";
import { AllAttempts, checkModels } from "./attempts.ts";
import { reportEnd, unreadWarning } from "./ending.ts";
import { checkReviewer } from "./reviewer.ts";
import { beginSpan } from "./span.ts";
import { changesOf, checkSize, newGoalOf } from "./spec.ts";

export async function startGoal(runtime: Runtime, input: GoalInput): Promise<GoalEnd> {
  const { places } = runtime.setup;
  const onCluster = runtime.options.goalCluster?.address !== undefined;
  let goal: StoredGoal;
  try {
    goal = goalsOf(places).create(newGoalOf(input, places.cwd, onCluster), places.cwd);
  } catch (error) {
    throw asUsageError(error);
  }
  Object.assign(goal.state, { confinement: confinementOf(runtime), session: runtime.conversation.journal.path });
  return runStoredGoal(runtime, goal, {}, onCluster);
}

export function resumeGoal(runtime: Runtime, input: ResumeInput): Promise<GoalEnd> {
  const { places } = runtime.setup;
  const goal = findGoal(places, input.goal_id ?? runtime.options.ofGoal);
  const folder = resolve(places.root, goal.state.subfolder);
  if (folder !== places.cwd) throw new UsageError(`That goal works in ${folder}. Resume it from there.`);
  return runStoredGoal(runtime, goal, changesOf(input, places.cwd), goal.state.remote !== undefined);
}

async function runStoredGoal(
  runtime: Runtime,
  goal: StoredGoal,
  changes: GoalChanges,
  onCluster: boolean,
): Promise<GoalEnd> {
  const { report = goal.spec.report, onFinish = goal.spec.onFinish, pr = goal.spec.pr } = changes;
  checkSize([goal.spec, changes], onCluster);
  if (!runtime.options.unattended) await requireGoalPermitted(runtime, { ...goal.spec, report, onFinish });
  if (!onCluster && (changes.budget ?? goal.spec.budget) !== undefined) await runtime.ledger.requirePrices();
  const { reviewer = goal.spec.reviewer, budget = goal.spec.budget } = changes;
  if (!onCluster) await checkReviewer(runtime, { reviewer, budget });
  const { attempts } = goal.spec;
  if (Array.isArray(attempts) && needsAttempts(goal.state))
    await checkModels(runtime, attempts, (budget ?? runtime.options.budget) !== undefined);
  runtime.permissions.runningGoals++;
  try {
    // The goal's text may hold a secret, and goes into events and commits before any call has led to a search.
    await runtime.toolbox.redactor.source?.findFor([{ kind: "unknown" }], "after");
    // The model sees it masked anyway. A cluster refuses a goal with a key.
    if (!onCluster) goal.state.spec.goal = runtime.toolbox.redactor.redact(goal.spec.goal);
    if (pr) await (await import("./pull-request.ts")).checkPullRequest(runtime, goal);
    const end = await (onCluster
      ? whileRunning(goal, changes, commandEnvironment(runtime.setup), async () =>
          (await import("./cluster.ts")).runOnCluster(runtime, goal),
        )
      : runGoal(goal, portsOf(runtime, goal), changes));
    await reportEnd(runtime, goal, end);
    const unread = unreadWarning(runtime);
    if (unread) runtime.bus.emit({ type: "notice", message: unread });
    runtime.bus.emit(end);
    return end;
  } catch (error) {
    // Whoever started it may have left by now, and waits for the report or the command.
    if (error instanceof BaselineError) await reportEnd(runtime, goal, error.end);
    throw asUsageError(error);
  } finally {
    runtime.permissions.runningGoals--;
    runtime.conversation.updateTools();
  }
}

function portsOf(runtime: Runtime, goal: StoredGoal): GoalPorts {
  const { folder } = goal;
  const attempts = new AllAttempts(runtime.conversation);
  return {
    env: commandEnvironment(runtime.setup),
    signal: runtime.lock.signal,
    mask: (text) => runtime.toolbox.redactor.redact(text),
    onEvent: (event) =>
      runtime.bus.emit(event.type === "goal_start" ? redactJson(event, runtime.toolbox.redactor) : event),
    isOutput: (path) => path === goal.spec.report || isStandardStream(path),
    watchSpend: (budget, onSpend) => runtime.ledger.watch(budget, onSpend),
    async openAgent({ root, cwd, env, task, isAttempt }) {
      const { spec } = goal;
      const inPlace = root === runtime.setup.places.root;
      if (task === undefined) {
        const { sandbox, keepSandbox, allow = [] } = runtime.options;
        const hadSandbox = keepSandbox && sandbox === undefined && !(await runtime.toolbox.probeSandbox());
        goal.state.lastConfinement = { ...confinementOf(runtime), sandbox: hadSandbox || sandbox, allow: [...allow] };
        goal.state.session = runtime.conversation.journal.path;
      }
      if (inPlace && needsAttempts(goal.state)) return agentOfAttempts(runtime, goal);
      const endSpan = inPlace ? await beginSpan(runtime, goal) : undefined;
      if (task === undefined && (!inPlace || spec.parallel)) await logGoalMessage(runtime, spec.goal);
      if (task === undefined && !inPlace)
        await runtime.conversation.agent.record({
          type: "message",
          message: unfinishedTurnNote(`is a goal that another agent works on, on the branch ${spec.branch}`),
        });
      if (endSpan) return withUsersModel(runtime, goalAgent(runtime, { spec, folder, close: endSpan }));
      const child = checkoutRuntime(runtime, cwd, task, env, isAttempt);
      const { agent } = child.conversation;
      const takeOver = isAttempt
        ? attempts.join(agent)
        : task === undefined
          ? runtime.conversation.sendMessagesTo(agent)
          : undefined;
      const opened = goalAgent(child, { spec, folder, close: () => closeRuntime(child).finally(takeOver) });
      return isAttempt ? opened : withUsersModel(runtime, opened);
    },
  };
}

/** A model that is named for a resume counts for more than that of the attempt which was kept. */
const withUsersModel = ({ options }: Runtime, agent: GoalAgent): GoalAgent =>
  options.ofGoal !== undefined && options.model !== undefined ? { ...agent, useModel: undefined } : agent;

/** For the user's own files. What can be undone begins only when an attempt's work comes, so it has none of the user's. */
async function agentOfAttempts(runtime: Runtime, goal: StoredGoal): Promise<GoalAgent> {
  const { spec, folder } = goal;
  const { conversation, toolbox } = runtime;
  const { agent, snapshots } = conversation;
  let endSpan: (() => Promise<void>) | undefined;
  await logGoalMessage(runtime, spec.goal);
  await agent.record({ type: "message", message: unfinishedTurnNote("is a goal that other agents make attempts at") });
  return {
    ...withUsersModel(runtime, goalAgent(runtime, { spec, folder, close: async () => endSpan?.() })),
    async asTurn(title, writes, write) {
      endSpan = await beginSpan(runtime, goal);
      const content = [{ type: "text" as const, text: toolbox.redactor.redact(title) }];
      await agent.record({ type: "message", message: { role: "user", content, generated: true } });
      await recordWrites(agent, snapshots, writes, write);
      await agent.record(noteEntry("That attempt's changes are now in the working folder."));
    },
  };
}

/** Unless the session is unattended, a goal's own commands and writes need the same approval as the model's. */
function requireGoalPermitted(runtime: Runtime, spec: GoalSpec): Promise<void> {
  const { root } = runtime.setup.places;
  const effects: Effect[] = [
    ...commandsOf(spec, runtime),
    ...(spec.report ? [{ kind: "write", path: spec.report } as const] : []),
    ...(spec.branch || spec.parallel ? [{ kind: "run", command: "git commit", cwd: root } as const] : []),
  ];
  return requirePermitted(runtime, effects, runtime.lock.signal);
}

/** As with `pi2 --goal … > out.txt`. */
function isStandardStream(path: string): boolean {
  try {
    const { dev, ino } = lstatSync(path);
    return [fstatSync(1), fstatSync(2)].some((stream) => stream.dev === dev && stream.ino === ino);
  } catch {
    return false;
  }
}
