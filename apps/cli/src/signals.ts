import type { Stop } from "@pi2/sdk";
import { signalExit } from "./exit-codes.ts";

export const OUT_OF_TIME: Stop = { outcome: "limit", reason: "The time of --max-time has run out." };

/**
 * Calls `windDown` with the exit code for the first signal that asks pi2 to end; a second one exits at once.
 * A signal that `absorbs` takes counts as neither.
 */
export function onEndingSignal(windDown: (code: number) => void, absorbs?: (signal: NodeJS.Signals) => boolean): void {
  let signalled = false;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      if (absorbs?.(signal)) return;
      if (signalled) process.exit(signalExit(signal));
      signalled = true;
      windDown(signalExit(signal));
    });
  }
}
