import { closeSync, constants, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import type { GoalEnd, StoredGoal } from "@pi2/goal";
import { realPath } from "@pi2/tools/internal";
import { foldersDownTo, type Places } from "../config/places.ts";
import type { Runtime } from "../runtime/runtime.ts";

const REPORT_VERSION = 1;

/** Writes the report and runs the user's command. Neither can change the outcome, so their failures are notices. */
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

  await attempt("save the session", () => conversation.journal.sync());
  end.report = JSON.parse(
    JSON.stringify(end.report, (_, value) => (typeof value === "string" ? toolbox.redactor.redact(value) : value)),
  );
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
