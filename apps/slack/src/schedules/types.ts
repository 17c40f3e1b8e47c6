import type { Tool } from "@pi2/sdk";
import type { Place } from "../slack/types.ts";

/** One run of a schedule, in the thread in which it was made. */
export interface ScheduledRun extends Required<Place> {
  /** Its author, who is still listed. */
  user: string;
  /** For the model: the task, that it is a scheduled one, and how to end in silence. */
  prompt: string;
}

export interface Schedules {
  /** For a thread's session. `author` gives the user whose turn is running. */
  tool(place: Required<Place>, author: () => string): Tool;
  /** Answers `schedules` and `cancel ID`, in Markdown. For any other text it gives undefined. */
  answer(channel: string, text: string): string | undefined;
  /** Starts the clock. A schedule does not run again until its last run has settled. */
  start(run: (scheduled: ScheduledRun) => Promise<void>): void;
}
