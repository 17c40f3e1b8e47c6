import type { Answer } from "@pi2/sdk";
import type { LiveSession } from "./live-session.ts";

const CLIENT_WAIT_MS = 2000;

/**
 * The client that asked for a plan starts the work, since it knows how to show it. But any client can accept the plan,
 * also after that one has left, and then the session starts it.
 */
export function goOnIfLeft(live: LiveSession, { accepted, next }: Answer<"plan">, tell: (message: string) => void) {
  if (!accepted || !next) return;
  const tip = live.handle.session?.tip;
  async function goOn(): Promise<void> {
    const { session } = live.handle;
    if (!accepted || !next || !session || live.busy || session.tip !== tip) return;
    await live.inOrder(async (run) => {
      if ((await run({ type: "state" })).mode !== "read-only") return;
      await run({ type: "set_mode", mode: accepted.mode });
      await run<"prompt" | "goal">(next);
    });
  }
  const failed = (error: Error) => tell(`The plan could not be started. ${error.message}`);
  setTimeout(() => goOn().catch(failed), CLIENT_WAIT_MS).unref();
}
