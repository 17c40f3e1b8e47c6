import { closeSync, constants, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { oneLine } from "@pi2/ai/text";
import type { GoalEnd, StoredGoal } from "@pi2/goal";
import { realPath } from "@pi2/tools/internal";
import { foldersDownTo, type Places } from "../config/places.ts";
import { branchDiff, snapshotDiff } from "../review/diff.ts";
import type { GoalEnding } from "../review/goal-review.ts";
import { endingNote, noteEntry } from "../review/session-notes.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { redactJson } from "../setup/secrets.ts";

const REPORT_VERSION = 1;

/** For what the user sent to a goal that had no round left for it. */
export function unreadWarning({ conversation, toolbox }: Runtime): string | undefined {
  const text = toolbox.redactor.redact(conversation.agent.state.queued.steering.join(" "));
  return text ? `The goal ended before the model could read: ${oneLine(text)}` : undefined;
}

/** Opens the pull request, logs the ending, writes the report and runs the user's command.
 * None can change the outcome, so their failures are notices. */
export async function reportEnd(runtime: Runtime, goal: StoredGoal, end: GoalEnd): Promise<void> {
  const { bus, toolbox, setup, conversation } = runtime;
  const { report, onFinish, branch, pr } = goal.spec;
  const { snapshots, origin, rounds } = goal.state;
  const notify = (message: string) => bus.emit({ type: "notice", message });
  const attempt = async (what: string, step: () => unknown) => {
    try {
      await step();
      return true;
    } catch (error) {
      notify(`Cannot ${what}: ${messageOf(error)}.`);
      return false;
    }
  };

  end.report = redactJson(end.report, toolbox.redactor);
  const ending: GoalEnding = { report: end.report, unread: unreadWarning(runtime) };
  await attempt("read the goal's diff", async () => {
    if (end.report.branch) ending.diff = await branchDiff(setup, toolbox.redactor, goal);
    else if (end.report.changed.length > 0)
      ending.diff = await snapshotDiff(conversation.snapshots, toolbox.redactor, { before: snapshots.start });
  });
  // One without a baseline is not stored.
  if (rounds.length > 0) {
    if (pr)
      await attempt("open the pull request", async () =>
        (await import("./pull-request.ts")).openPullRequest(setup, goal, ending),
      );
    await attempt("store the report", () => goal.saveEnding(ending));
  }
  await attempt("save the session", async () => {
    const { outcome, reason } = end.report;
    if (conversation.agent.state.messages.length > 0)
      await conversation.agent.record(noteEntry(endingNote(end.report, origin.commit, branch !== undefined)));
    conversation.journal.appendForDisplay({
      type: "ending",
      of: "goal",
      outcome,
      reason,
      report: end.report,
      diff: ending.diff,
    });
    conversation.journal.sync();
  });
  if (report && !(await attempt("write the report", () => writeReport(report, end, setup.places)))) {
    const spare = join(goal.folder, "report.json");
    if (await attempt("write it elsewhere", () => writeReport(spare, end, setup.places)))
      notify(`The report is in ${spare}.`);
  }
  if (!onFinish) return;
  await attempt("run --on-finish", async () => {
    const facts = `set -- ${end.outcome}; export PI_GOAL_ID=${goal.id} PI_GOAL_OUTCOME=${end.outcome} PI_GOAL_ROUNDS=${end.turn} PI_GOAL_COST=${end.cost_usd ?? ""}`;
    const { exitCode, output } = await toolbox.exec(`${facts}\n${onFinish}`, { unconfined: true });
    if (output.trim() || exitCode !== 0)
      notify(`${exitCode === 0 ? "" : `--on-finish failed (exit ${exitCode}). `}${output.trim()}`);
  });
}

/** pi2 writes it outside the sandbox, so it follows no link that the model may have put in the workspace. */
function writeReport(path: string, { report }: GoalEnd, { workspace }: Places): void {
  const exposed = workspace.some((root) => foldersDownTo(root, path).length > 0);
  if (exposed && realPath(path) !== path) throw new Error(`${path} now leads elsewhere, through a link`);
  mkdirSync(dirname(path), { recursive: true });
  const { O_WRONLY, O_CREAT, O_TRUNC, O_NOFOLLOW, O_NONBLOCK } = constants;
  const file = openSync(path, O_WRONLY | O_CREAT | O_TRUNC | (exposed ? O_NOFOLLOW | O_NONBLOCK : 0));
  writeFileSync(file, `${JSON.stringify({ version: REPORT_VERSION, ...report }, null, 2)}\n`);
  closeSync(file);
}
