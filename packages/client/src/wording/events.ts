import { afterWait, oneLine, tokens } from "@pi2/ai/text";
import type { Mode, SessionEvent } from "@pi2/sdk";
import { routeText } from "./figures.ts";

export const MODE_HELP: Record<Mode, string> = {
  "read-only": "reads, and changes nothing",
  strict: "asks before every write and command",
  normal: "writes in the workspace, and asks before commands",
  auto: "also runs commands, in the sandbox where there is one",
  yolo: "never asks",
};

/** A line on what pi2 itself did, for the events that call for one. */
export function remarkOn(event: SessionEvent): [text: string, severity: "info" | "warning"] | undefined {
  switch (event.type) {
    case "notice":
      return [event.message, "info"];
    case "auto":
    case "escalate":
      return [`${event.type === "auto" ? "Auto" : "Escalating"}: ${routeText(event)} (${event.why})`, "info"];
    case "compaction":
      return [`Compacted from ${tokens(event.tokens_before)} to ${tokens(event.tokens_after)} tokens.`, "info"];
    case "recover": {
      const wait = event.delay_ms ? ` ${afterWait(event.delay_ms)}` : "";
      const next = event.action === "fallback" ? `Going on with ${event.target}` : `Trying again${wait}`;
      return event.action === "fail" ? undefined : [`${next}: ${event.message}`, "warning"];
    }
    case "job_end": {
      const code = event.exit_code === null ? "" : ` with exit code ${event.exit_code}`;
      const how = event.signal ? `was killed by ${event.signal}` : `ended${code}`;
      const text = `Job ${event.job_id} ${how}: ${oneLine(event.command)}`;
      return event.stopped ? undefined : [text, event.exit_code || event.signal ? "warning" : "info"];
    }
    case "turn_complete":
      // A failure is reported by its own `error` event.
      return event.reason && event.outcome !== "failed" ? [event.reason, "warning"] : undefined;
    default:
      return undefined;
  }
}
