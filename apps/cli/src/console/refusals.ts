import type { EventOf } from "@pi2/client";

const BY_USER = /^The user refused this \S+ call(?:\.|: (.*))/s;
const BY_MODE = /^\S+ wants to .*\. (Mode \S+ does not allow that\..*)$/s;

/**
 * A refusal's reason is written for the model, and its remedy for a script. This words both for someone at the console.
 * `isCallShown`: the call stands above it, so need not be named again.
 */
export function refusalText({ name, reason, remedy }: EventOf<"tool_denied">, isCallShown: boolean): string {
  const byUser = BY_USER.exec(reason);
  if (byUser) return `You said no${isCallShown ? "" : ` to ${name}`}${byUser[1] ? `: ${byUser[1]}` : "."}`;
  const why = (isCallShown && BY_MODE.exec(reason)?.[1]) || reason;
  return remedy ? `${why} To allow it: ${inConsole(remedy)}` : why;
}

function inConsole(flags: string): string {
  const mode = /^--mode (\S+)$/.exec(flags)?.[1];
  const rule = /^--allow '([^']*)'$/.exec(flags)?.[1];
  if (mode) return `/mode ${mode}`;
  return rule ? `/permissions allow ${rule}` : `start pi2 with ${flags}`;
}
