import { closeSync, constants, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import type { GoalEnd } from "@pi2/goal";
import type { GoalSpec } from "@pi2/goal/internal";
import { realPath } from "@pi2/tools/internal";
import { foldersDownTo, type Places } from "../places.ts";
import type { Runtime } from "../runtime.ts";

const REPORT_VERSION = 1;

/** Neither the report nor the user's command can change the outcome any more, so their failures are notices. */
export async function announceEnd(
  { bus, toolbox, setup, journal }: Runtime,
  { report, onFinish }: GoalSpec,
  end: GoalEnd,
): Promise<void> {
  const notify = (message: string) => bus.emit({ type: "notice", message });
  journal.sync();
  end.report = JSON.parse(setup.redactor.redact(JSON.stringify(end.report)));
  try {
    if (report) writeReport(report, end, setup.places);
  } catch (error) {
    notify(`Cannot write the report: ${messageOf(error)}.`);
  }
  if (onFinish) {
    const facts = `set -- ${end.outcome}; export PI_GOAL_OUTCOME=${end.outcome} PI_GOAL_ROUNDS=${end.turn} PI_GOAL_COST=${end.cost_usd ?? ""}`;
    const { exitCode, output } = await toolbox.exec(`${facts}\n${onFinish}`, { unconfined: true });
    if (output.trim() || exitCode !== 0)
      notify(`${exitCode === 0 ? "" : `--on-finish failed (exit ${exitCode}). `}${output.trim()}`);
  }
  bus.emit(end);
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
