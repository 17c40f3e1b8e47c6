import type { AgentState, Listener, Stop, TurnComplete } from "@pi2/agent-core";
import { checkedOptions } from "./check-options.ts";
import { type Answer, type Command, type CommandName, runCommand } from "./commands/table.ts";
import type { SessionEvent } from "./events.ts";
import type { SessionOptions } from "./options.ts";
import { Runtime } from "./runtime.ts";
import { UsageError } from "./usage-error.ts";

/** Everything that the pi2 command has, for a program. */
export interface Session {
  readonly state: AgentState;
  /** Whether a turn, a goal or another command that needs the conversation to itself is running. */
  readonly busy: boolean;
  /** The JSONL file, which exists from the first message on. Empty with `noSession`. */
  readonly file: string;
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

/** Reads the config and the instructions, and starts any MCP servers. The rest waits for the first prompt. */
export async function createSession(options: SessionOptions = {}): Promise<Session> {
  const runtime = await Runtime.start(await checkedOptions(options));
  const running = new Set<Promise<unknown>>();
  let closed = false;

  async function execute<Name extends CommandName>(command: Command<Name>): Promise<Answer<Name>> {
    if (closed) throw new UsageError("This session is closed.");
    const answer = runCommand(runtime, command as Command);
    running.add(answer);
    return answer.finally(() => running.delete(answer)) as Promise<Answer<Name>>;
  }

  const session: Session = {
    get state() {
      return runtime.agent.state;
    },
    get busy() {
      return runtime.busy;
    },
    get file() {
      return runtime.journal.path;
    },
    on: (listener) => runtime.bus.on(listener),
    prompt: (text) =>
      runtime.bus.during(
        () => execute<"prompt">({ type: "prompt", text }),
        () => runtime.abort(),
      ),
    run: (text) => execute<"prompt">({ type: "prompt", text }),
    execute,
    async close(stop) {
      closed = true;
      // A command that is still being checked has nothing to abort yet.
      const stopListening = runtime.bus.on(() => runtime.abort(stop));
      runtime.abort(stop);
      await Promise.allSettled(running);
      stopListening();
      await runtime.dispose();
    },
    kill() {
      runtime.permissions.kill();
      runtime.extensions.kill();
    },
  };
  runtime.extensions.opened(session);
  return session;
}
