import { UsageError } from "@pi2/ai/text";
import type { Session } from "./commands/session-interface.ts";
import { type Answer, type Command, type CommandName, runCommand } from "./commands/table.ts";
import { loaders } from "./loaders.ts";
import { abortCommand, closeRuntime, killRuntime, startRuntime } from "./runtime/lifecycle.ts";
import { checkedOptions } from "./session/check-options.ts";
import type { SessionOptions } from "./session/options.ts";

/** Reads the config and the instructions, and starts any MCP servers. The rest waits for the first prompt. */
export async function createSession(options: SessionOptions = {}): Promise<Session> {
  const runtime = await startRuntime(
    await checkedOptions(options),
    loaders(() => session),
  );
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
      const { agent, recipient } = runtime.conversation;
      return recipient === agent ? agent.state : { ...agent.state, queued: recipient.state.queued };
    },
    get busy() {
      return runtime.lock.busy;
    },
    get file() {
      return runtime.conversation.journal.path;
    },
    get tip() {
      return runtime.conversation.journal.tip;
    },
    async masker() {
      const { redactor } = runtime.toolbox;
      await redactor.source?.findFor([{ kind: "unknown" }], "after");
      return (text) => redactor.redact(text);
    },
    on: (listener) => runtime.bus.on(listener),
    prompt: (text) =>
      runtime.bus.during(
        () => execute<"prompt">({ type: "prompt", text }),
        () => abortCommand(runtime),
      ),
    run: (text) => execute<"prompt">({ type: "prompt", text }),
    execute,
    async close(stop) {
      closed = true;
      // A command that is still being checked has nothing to abort yet.
      const stopListening = runtime.bus.on(() => abortCommand(runtime, stop));
      abortCommand(runtime, stop);
      await Promise.allSettled(running);
      stopListening();
      await closeRuntime(runtime);
    },
    kill: () => killRuntime(runtime),
  };
  runtime.extensions.opened();
  return session;
}
