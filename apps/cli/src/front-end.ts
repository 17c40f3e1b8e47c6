import type { Prompter, Session, SessionEvent, SessionInfo, TurnComplete } from "@pi2/sdk";
import { EXIT } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";

/** One way to hold a conversation: a single prompt, a goal, a line at a time, or the console. */
export interface FrontEnd {
  prompter?: Prompter;
  /** SIGINT then stops only the turn. */
  interactive?: boolean;
  show(event: SessionEvent): void;
  /** Resolves to the session's number or path, or to nothing if the user declines. */
  pickSession?(sessions: SessionInfo[]): Promise<string | undefined>;
  /** Resolves to the exit code. */
  run(session: Session): Promise<number>;
  /** Called once the session has closed, or could not be opened. */
  close?(): void;
}

export function exitCode({ outcome, denied }: Pick<TurnComplete, "outcome" | "denied">, flags: Flags): number {
  return outcome === "done" && flags["fail-on-denied"] && denied.length > 0 ? EXIT.failed : EXIT[outcome];
}
