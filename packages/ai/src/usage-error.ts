/** A mistake in flags, config or a command. The message names it and the fix, and is all that a user needs to see. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
