import { goalProgress, goalSummary } from "@pi2/client";
import type { Command, GoalEnd, Session, SessionEvent } from "@pi2/sdk";

export interface Screen {
  /** A line of progress. */
  note(text: string): void;
  /** Pins these lines at the bottom, in place of those pinned before. */
  pin(lines: string[]): void;
  result(text: string): void;
}

/** Starts a goal, or goes on with one, and shows it on `screen` if there is one. */
export async function runGoal(
  session: Session,
  command: Command<"goal" | "resume_goal">,
  screen?: Screen,
): Promise<GoalEnd> {
  const stopShowing = screen && watchGoal(session, screen);
  return session.execute<"goal" | "resume_goal">(command).finally(() => {
    screen?.pin([]);
    stopShowing?.();
  });
}

/** Returns the function that stops showing it. */
export const watchGoal = (session: Session, screen: Screen) => session.on((event) => showGoalEvent(event, screen));

const MAX_LISTED = 6;

/** Each top folder with several of the files stands for them, as in `tests/ (47 files)`. */
function byFolder(paths: readonly string[]): string {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const top = /^[^/]*\//.exec(path)?.[0] ?? path;
    const group = groups.get(top) ?? [];
    group.push(path);
    groups.set(top, group);
  }
  const names = [...groups].map(([top, files]) => (files.length > 1 ? `${top} (${files.length} files)` : files[0]));
  const more = [...groups.values()].slice(MAX_LISTED).flat().length;
  return `${names.slice(0, MAX_LISTED).join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}

export function showGoalEvent(event: SessionEvent, screen: Screen): void {
  if (event.type === "goal_start") {
    screen.note(`Goal ${event.id}. Protected: ${byFolder(event.protected) || "nothing"}`);
  } else if (event.type === "goal_status") {
    if (event.text) screen.note(event.text);
    screen.pin(goalProgress(event));
  } else if (event.type === "goal_end") {
    screen.pin([]);
    screen.result(goalSummary(event.report));
  }
}
