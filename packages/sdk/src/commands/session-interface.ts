import type { AgentState, Listener, Stop, TurnComplete } from "@pi2/agent-core";
import type { SessionEvent } from "../session/events.ts";
import type { Answer, Command, CommandName } from "./table.ts";

/** Everything that the pi2 command has, for a program. */
export interface Session {
  readonly state: AgentState;
  /** Whether a turn, a goal or another command that needs the conversation to itself is running. */
  readonly busy: boolean;
  /** The JSONL file, which exists from the first message on. Empty with `noSession`. */
  readonly file: string;
  /** @internal The id of the log's latest entry. */
  readonly tip?: string | null;
  /** @internal Finds the user's secrets, and resolves to a function that masks them. */
  masker?(): Promise<(text: string) => string>;
  /** Listens to every event. Returns the function that stops listening. */
  on(listener: Listener<SessionEvent>): () => void;
  /** Runs a turn once it is iterated, yielding its events. Leaving the loop early aborts it. */
  prompt(text: string): AsyncIterable<SessionEvent>;
  /** Runs a turn, and resolves to how it ended. A turn that fails resolves too. */
  run(text: string): Promise<TurnComplete>;
  /** Runs a command of the table, and resolves to its answer. A wrong one rejects with a `UsageError`. */
  execute<Name extends CommandName>(command: Command<Name> & { type: Name }): Promise<Answer<Name>>;
  /** Aborts any turn, with `stop` as its outcome, and ends every process that the session started. */
  close(stop?: Stop): Promise<void>;
  /** Ends those processes at once, for when there is no time to `close`. */
  kill(): void;
}
