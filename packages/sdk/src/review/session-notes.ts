// What the model is told of a run when its session goes on. It did not see the checks, nor anything in a checkout.
import { existsSync, statSync, utimesSync } from "node:fs";
import type { Entry } from "@pi2/agent-core";
import { shortList } from "@pi2/ai/text";
import type { GoalReport } from "@pi2/goal";
import { ProjectSessions } from "../session/project-sessions.ts";
import type { Setup } from "../setup/setup.ts";

export const noteEntry = (text: string): Entry => ({
  type: "message",
  message: { role: "user", content: [{ type: "text", text: `[${text}]` }], injected: true, generated: true },
});

export function endingNote(report: GoalReport, start: string | undefined, wasElsewhere: boolean): string {
  const { id, outcome, reason, branch, changed, kept, summary, pull_request } = report;
  const where = branch
    ? `Its work is on the branch ${branch}, and not in the working folder. To read it: git diff ${start?.slice(0, 12)} ${branch}`
    : changed.length > 0
      ? "Its work is in the working folder."
      : "It changed nothing.";
  const lines = [
    `The goal ${id} has ended as ${outcome}, and its rules no longer apply. ${reason}`,
    where,
    changed.length > 0 && `Changed: ${shortList(changed.map(({ path }) => path))}`,
    kept.length > 0 && `Work that was not merged is on: ${shortList(kept)}`,
    pull_request && `Its pull request: ${pull_request}`,
    wasElsewhere && summary && `The agent that worked on it said: ${summary}`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** Unless the session is open elsewhere. It does not become the project's latest by this. */
export async function leaveNote(setup: Setup, session: string, text: string): Promise<void> {
  if (!existsSync(session)) return;
  try {
    const { atime, mtime } = statSync(session);
    const { journal } = await new ProjectSessions(setup).store.open(session, { ifBusy: "refuse" });
    try {
      journal.append(noteEntry(text));
    } finally {
      journal.close();
    }
    utimesSync(session, atime, mtime);
  } catch {
    // What the user asked for has been done.
  }
}
