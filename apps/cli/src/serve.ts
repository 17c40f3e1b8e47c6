import { join } from "node:path";
import { UsageError } from "@pi2/sdk";
import { startServer } from "@pi2/server";
import { type Flags, flagOfOneRun } from "./flags.ts";
import { freeMemoryWhenIdle } from "./idle-memory.ts";
import type { Output } from "./output.ts";
import { sessionOptions } from "./session-options.ts";
import { onEndingSignal } from "./signals.ts";

/** Serves until a signal comes, and resolves to the exit code. */
export async function serve(flags: Flags, output: Output): Promise<number> {
  const misplaced = flagOfOneRun(flags);
  if (misplaced)
    throw new UsageError(`pi2 serve holds many sessions, which its clients drive, so it cannot take --${misplaced}.`);

  const server = await startServer({
    session: sessionOptions(flags),
    host: flags.host,
    port: flags.port,
    noAuth: flags["no-auth"],
    chatFolder: join(import.meta.dirname, "chat"),
    log: (message) => output.note(message, "yellow"),
  });
  process.on("exit", () => server.kill());
  freeMemoryWhenIdle();
  const signalled = new Promise<number>((resolve) => onEndingSignal(resolve));
  output.note(`pi2 is serving in mode ${server.mode}${flags["no-auth"] ? ", with no token" : ""}. Ctrl-C stops it.`);
  output.out(`${server.link}\n`);

  const code = await signalled;
  output.note("Stopping. Running turns get a few seconds to end; Ctrl-C again does not wait.");
  await server.close();
  return code;
}
