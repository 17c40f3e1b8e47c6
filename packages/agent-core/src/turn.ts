import type { UserMessage } from "@pi2/ai";
import type { Denial } from "./events.ts";
import type { HookContext, Hooks, Stop } from "./hooks.ts";
import type { Policy } from "./ports.ts";

/** What the phases of one turn work with. */
export interface Turn extends HookContext {
  readonly hooks: readonly Hooks[];
  readonly policy?: Policy;
  /** For a call that a tool makes: how many tools it is inside, and the policies that they have added. */
  readonly depth?: number;
  readonly limits?: readonly Policy[];
  /** Messages that wait to be read before the next request. */
  readonly steering: UserMessage[];
  readonly denied: Denial[];
  /** A promise while a listener is behind, which resolves when it has caught up or the turn is aborted. */
  drained(): Promise<void> | undefined;
}

const STOPS: readonly Stop["outcome"][] = ["failed", "stuck", "limit", "budget", "aborted"];

/** Unwinds a turn from wherever a hook, or an abort, decided to end it. */
export class Stopped extends Error {
  readonly stop: Stop;

  /** Plain JavaScript can give any value as a stop, and none may make the turn count as done. */
  constructor({ outcome, reason = "Interrupted." }: Stop) {
    super(reason);
    this.stop = { outcome: STOPS.includes(outcome) ? outcome : "aborted", reason };
  }
}
