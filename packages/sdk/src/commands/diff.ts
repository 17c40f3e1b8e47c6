import { join } from "node:path";
import { diff, type SessionJournal } from "@pi2/session";
import type { BranchDiff } from "@pi2/session/internal";
import type { Runtime } from "../runtime/runtime.ts";

/** What has changed in the workspace, followed by what this session's goals have put on branches. */
export async function sessionDiff({ conversation: { journal, snapshots }, setup, toolbox }: Runtime, lastTurn = false) {
  const { files, notices, notShown, patch } = await diff(journal, snapshots, lastTurn ? "turn" : "session");
  const patches = [patch];
  for (const [branch, logged] of await branchDiffs(journal, lastTurn)) {
    for (const { path: relative, change, secret } of logged.files) {
      const path = join(setup.places.root, relative);
      files.push({ path, change, by: "other" });
      if (secret) notShown.push({ path, change, why: "secret" });
    }
    patches.push(logged.patch);
    const cut = logged.truncated ? " Only their start is shown." : "";
    notices.push(`The goal's changes are on the branch ${branch}, and not in the working folder.${cut}`);
  }
  return { files, notices, not_shown: notShown, patch: toolbox.redactor.redact(patches.join("")) };
}

/** A goal that was resumed has several endings, and the last has all its work. */
async function branchDiffs(journal: SessionJournal, lastTurn: boolean): Promise<Map<string, BranchDiff>> {
  const tree = await journal.tree();
  const diffs = new Map<string, BranchDiff>();
  for (const node of tree.pathTo(tree.tip)) {
    if (lastTurn && tree.opener(node)) diffs.clear();
    const line = node.type === "ending" ? tree.line(node) : undefined;
    if (line?.type === "ending" && line.of === "goal" && line.report.branch && line.diff?.files.length)
      diffs.set(line.report.branch, line.diff);
  }
  return diffs;
}
