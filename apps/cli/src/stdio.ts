import type { ServeOptions, StdioServer } from "@pi2/rpc";
import { type Stop, UsageError } from "@pi2/sdk";
import { EXIT, signalExit } from "./exit-codes.ts";
import { type Flags, SUBCOMMAND_FLAGS } from "./flags.ts";
import type { Output } from "./output.ts";
import { takeStdout } from "./private-stdout.ts";
import { sessionOptions } from "./session-options.ts";
import { OUT_OF_TIME, onEndingSignal } from "./signals.ts";

declare const PI2_VERSION: string;

/** These say what to run, which is the client's to say. */
const RUN_FLAGS = ["print", "detach", "goal", "resume-goal", "fail-on-denied", "pick", ...SUBCOMMAND_FLAGS];
/** An editor also chooses its own sessions. */
const REFUSED = {
  rpc: RUN_FLAGS,
  acp: [...RUN_FLAGS, "rpc", "continue", "resume", "fork-at"],
};

/** Speaks RPC or ACP on stdin and stdout, and resolves to the exit code. */
export async function serveStdio(flags: Flags, output: Output): Promise<number> {
  const protocol = flags.acp ? "acp" : "rpc";
  const refused = REFUSED[protocol].find((name) => name in flags);
  if (refused) throw new UsageError(`--${protocol} takes its requests on stdin, so it cannot take --${refused}.`);

  const stdout = takeStdout();
  const options: ServeOptions = { input: process.stdin, output: stdout.stream, session: sessionOptions(flags) };
  const server =
    protocol === "acp"
      ? (await import("@pi2/rpc/acp")).serveAcp({ ...options, version: PI2_VERSION })
      : (await import("@pi2/rpc")).serveRpc(options);
  const halted = watchForHalt(server, flags);
  stdout.closed.then(() => server.stop());
  await server.finished.finally(() => {
    stdout.stream.end();
    return stdout.closed;
  });

  const closing = await stdout.closed;
  if (closing === "failed") output.problem("Cannot write to stdout.");
  return halted() ?? { ended: EXIT.done, failed: EXIT.failed, "reader left": signalExit("SIGPIPE") }[closing];
}

/** Stops the server for a signal or the clock. The result tells the exit code for that. */
function watchForHalt(server: StdioServer, flags: Flags): () => number | undefined {
  let halted: number | undefined;
  const halt = (code: number, stop?: Stop) => {
    halted ??= code;
    server.stop(stop);
  };
  process.on("exit", () => server.kill());
  onEndingSignal(halt);
  if (flags["max-time"]) setTimeout(halt, flags["max-time"], EXIT.limit, OUT_OF_TIME);
  return () => halted;
}
