import type { LiveSession } from "@pi2/host";
import type { Prompter, SessionEvent, SessionInfo, TurnComplete } from "@pi2/sdk";
import { EXIT } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";

export interface Controls {
  /** Gives the terminal back, and lets the work go on as a run. Resolves to the exit code when that is over. */
  detach(): Promise<number>;
}

/** One way to hold a conversation: a single prompt, a goal, a line at a time, or the console. */
export interface FrontEnd {
  prompter?: Prompter;
  /** Any client can then answer, so a turn can go on without its terminal. */
  askByEvents?: boolean;
  /** SIGINT then stops only the turn. */
  interactive?: boolean;
  show(event: SessionEvent): void;
  /** Resolves to the session's number or path, or to nothing if the user declines. */
  pickSession?(sessions: SessionInfo[]): Promise<string | undefined>;
  /** Resolves to the exit code. */
  run(session: LiveSession, controls: Controls): Promise<number>;
  /** Called once the session has closed, or could not be opened. */
  close?(): void;
}

export function exitCode({ outcome, denied }: Pick<TurnComplete, "outcome" | "denied">, flags: Flags): number {
  return outcome === "done" && flags["fail-on-denied"] && denied.length > 0 ? EXIT.failed : EXIT[outcome];
}

/** How much of a conversation the console shows when it is opened. */
export const PREVIEWED = { last: 3, messages: 200 };
