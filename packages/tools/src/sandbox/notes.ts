import type { Workbench } from "../workbench.ts";

// A sandbox does not report what it blocks, so that is read from how programs complain.
const SURE =
  /\b(Read-only file system|EROFS|Network is unreachable|ENETUNREACH|Could not resolve (host|proxy)|EAI_AGAIN|failure in name resolution|Hidden by the pi2 sandbox)\b/i;
/** These have everyday causes too, so they count only if the command failed. */
const LIKELY =
  /\b(Permission denied|EACCES|Operation not permitted|resource busy|EBUSY|Connection refused|ECONNREFUSED|(Couldn't|Failed to) connect|ENOTFOUND|docker\.sock)\b/i;

const BLOCKED =
  "The sandbox may have blocked this. It allows writes only to the workspace and its own /tmp, keeps git's config " +
  "and hooks read-only, and hides secrets.";
const MAX_NAMED = 5;
const OFFLINE = " It has no network, and reaches only the servers that were started in it.";
const HOW_TO_ASK = "through bash with unconfined: true";
const RESTARTED =
  "[The sandbox was started afresh, because it had ended or a file that it guards had changed. Its earlier jobs and " +
  "/tmp are gone.]";

/** What the model should know about a command that ran in the sandbox. */
export function sandboxNotes(bench: Workbench, output: string, failed: boolean, how?: string): string[] {
  return [...(bench.running.sandboxes?.takeRestart() ? [RESTARTED] : []), ...blockedNotes(bench, output, failed, how)];
}

export function blockedNotes(
  { sandbox, coverage }: Workbench,
  output: string,
  failed: boolean,
  how = HOW_TO_ASK,
): string[] {
  if (!SURE.test(output) && !(failed && LIKELY.test(output))) return [];
  const unsaved =
    coverage
      ?.gaps()
      .slice(0, MAX_NAMED)
      .map(({ path }) => path) ?? [];
  const readOnly = unsaved.length > 0 ? ` What undo has no copy of is read-only too: ${unsaved.join(", ")}.` : "";
  const limits = BLOCKED + readOnly + (sandbox?.network === true ? "" : OFFLINE);
  return [`[${limits} If the command needs more, ask the user by running it again ${how}.]`];
}
