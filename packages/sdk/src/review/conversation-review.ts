import { eventUsage, type Snapshots } from "@pi2/agent-core";
import { textOf } from "@pi2/ai";
import { addUsage, NO_USAGE } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import type { GoalOutcome } from "@pi2/goal";
import { loadWork, type Work } from "@pi2/session/internal";
import type { Redactor } from "@pi2/tools/internal";
import type { Setup } from "../setup/setup.ts";
import { loggable } from "./diff.ts";
import { changedTestsAmong, reviewFiles } from "./files.ts";
import { isLive, workIn, workNameOf } from "./stored-work.ts";
import type { RunReference, RunReview } from "./types.ts";

export async function reviewConversation(setup: Setup, run: RunReference, redactor: Redactor): Promise<RunReview> {
  const found = await workIn(setup, run.session, workNameOf(run));
  if (!found) throw new UsageError(`The run ${run.id} has no session on disk, so there is nothing to show.`);
  const { snapshots, work } = found;
  const { lines, turns, whole } = work;
  const messages = lines.flatMap((line) => (line.type === "message" ? line.message : []));
  const [request = "", ...later] = messages.flatMap((message) =>
    // The first part is what was typed, and the others are attachments.
    message.role === "user" && !message.injected && !message.generated
      ? textOf({ content: message.content.slice(0, 1) })
      : [],
  );
  const endings = lines.flatMap((line) => (line.type === "ending" ? line : []));
  const last = lines.findLast(({ type }) => type === "ending" || type === "message");
  const ending = last?.type === "ending" ? last : undefined;
  const spend = lines.flatMap((line) => (line.type === "spend" ? line : []));
  const diff = await (await loadWork()).diffOfTurns(turns, snapshots, whole?.after);
  const others = await changedOnlyByOthers(diff.files, turns, snapshots);
  const own = { ...diff, files: diff.files.filter(({ path }) => !others.has(path)) };
  const files = reviewFiles(loggable(own, snapshots, redactor), []);
  const state = run.state ?? (ending?.outcome as GoalOutcome | undefined) ?? "interrupted";
  const actions = [state !== "done" && "resume", files.length > 0 && "discard"] as const;
  return {
    id: run.id,
    kind: "session",
    state,
    request,
    messages: later,
    reason: ending?.reason ?? "",
    rounds: null,
    checks: [],
    proof: [],
    proved_by: null,
    changed_tests: changedTestsAmong(files),
    summary: messages.flatMap((message) => (message.role === "assistant" && textOf(message).trim()) || []).at(-1) ?? "",
    warnings: diff.notices,
    refused: endings
      .flatMap((one) => (one.of === "turn" ? one.denied : []))
      .map(({ name, reason, remedy }) => ({ tool: name, reason, remedy })),
    files,
    branch: null,
    kept: [],
    merged_into: null,
    pull_request: null,
    usage: eventUsage(spend.reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE)),
    cost_usd: spend.reduce((sum: number | null, { cost }) => (sum === null || cost === null ? null : sum + cost), 0),
    next: "",
    actions: isLive(run) || state === "discarded" ? [] : actions.filter((action) => action !== false),
  };
}

/** Those of `files` that changed only between the turns, or by the user's hand during one. */
async function changedOnlyByOthers(files: { path: string }[], turns: Work["turns"], snapshots: Snapshots) {
  const others = new Set(files.map(({ path }) => path));
  for (const path of turns.flatMap(({ written }) => written)) others.delete(path);
  for (const { before, after, foreign } of turns) {
    if (!before || others.size === 0) continue;
    const changes = after ? await snapshots.changes(before, after).catch(() => files) : files;
    for (const { path } of changes) if (!foreign.includes(path)) others.delete(path);
  }
  return others;
}
