import { closeSync, constants, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import type { GoalEnd, StoredGoal } from "@pi2/goal";
import type { BranchDiff } from "@pi2/session/internal";
import { realPath } from "@pi2/tools/internal";
import { foldersDownTo, type Places } from "../config/places.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { redactJson } from "../setup/secrets.ts";
import { branchDiff } from "./branch-diff.ts";

const REPORT_VERSION = 1;

/** Logs the ending, writes the report and runs the user's command. None can change the outcome, so their failures are notices. */
export async function reportEnd(runtime: Runtime, goal: StoredGoal, end: GoalEnd): Promise<void> {
  const { bus, toolbox, setup, conversation } = runtime;
  const { report, onFinish } = goal.spec;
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
  let diff: BranchDiff | undefined;
  await attempt("read the branch's diff", async () => {
    diff = await branchDiff(runtime, goal, end.report.branch);
  });
  await attempt("save the session", () => {
    const { outcome, reason } = end.report;
    conversation.journal.appendForDisplay({ type: "ending", of: "goal", outcome, reason, report: end.report, diff });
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
