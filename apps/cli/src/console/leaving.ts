import { counted, oneLine } from "@pi2/client";
import { type Console, clip, THEME } from "@pi2/tui";
import type { Status } from "./status.ts";

/** Returns the function that leaves. Since that ends the session's jobs, it asks first, or has to be called twice. */
export function leaver(screen: Console, status: Status, quit: () => void): () => Promise<void> {
  let asking = false;
  return async () => {
    const { jobs } = status;
    if (asking || jobs.length === 0) return quit();
    asking = true;
    // The question may have to wait behind another.
    status.hint("Ctrl-D again leaves");
    screen.scrollback.follow();
    const leaves = await screen.choose({
      title: `${counted(jobs.length, "job")} still running. Leave?`,
      body: (width) =>
        jobs.map(({ id, command }) => clip([[`job ${id}  `, THEME.quiet], [oneLine(command, width)]], width)),
      choices: [
        { key: "n", label: "No", value: false },
        { key: "y", label: `Yes, and stop ${jobs.length === 1 ? "it" : "them"}`, value: true },
      ],
    });
    asking = false;
    if (leaves) quit();
  };
}
