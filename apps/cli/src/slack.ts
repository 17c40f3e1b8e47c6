import { UsageError } from "@pi2/sdk";
import { readSetup } from "@pi2/sdk/manage";
import { channelHistory, MANIFEST, startSlack } from "@pi2/slack";
import type { Invocation } from "./arguments.ts";
import { EXIT } from "./exit-codes.ts";
import { type Flags, flagOfOneRun } from "./flags.ts";
import type { Output } from "./output.ts";
import { sessionOptions } from "./session-options.ts";
import { onEndingSignal } from "./signals.ts";

/** Resolves to the exit code. */
export async function slack({ argument, secondArgument, flags }: Invocation, output: Output): Promise<number> {
  const log = (line: string) => output.note(line, "yellow");
  const action = argument.toLowerCase();
  if (!action) return runBot(flags, output, log);
  if (action === "manifest" && !secondArgument) output.out(`${JSON.stringify(MANIFEST, null, 2)}\n`);
  else if (action === "history") {
    for await (const line of channelHistory(await readSetup(sessionOptions(flags), log), secondArgument ?? "", log)) {
      output.out(`${line}\n`);
      await output.drained();
    }
  } else throw new UsageError("Usage: pi2 slack, pi2 slack manifest, or pi2 slack history CHANNEL.");
  return EXIT.done;
}

async function runBot(flags: Flags, output: Output, log: (line: string) => void): Promise<number> {
  const misplaced = flagOfOneRun(flags);
  if (misplaced) throw new UsageError(`pi2 slack has a session for each thread, so it cannot take --${misplaced}.`);
  if ("budget" in flags || "max-tokens-total" in flags)
    throw new UsageError(
      "pi2 slack has a budget for each day. Set slack.dailyBudget or slack.dailyTokens in the config.",
    );

  const bot = await startSlack({ session: sessionOptions(flags), log });
  process.on("exit", bot.kill);
  const signalled = new Promise<number>((resolve) => onEndingSignal(resolve));
  output.note(`pi2 is listening as ${bot.title}, in mode ${bot.mode}, to ${bot.users.join(", ")}. Ctrl-C stops it.`);
  try {
    const code = await Promise.race([signalled, bot.lost.then(() => signalled)]);
    output.note("Stopping. Unfinished work goes on at the next start; Ctrl-C again does not wait.");
    return code;
  } finally {
    await bot.close();
  }
}
