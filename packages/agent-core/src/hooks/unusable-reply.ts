import { ProviderError, textOf } from "@pi2/ai";
import type { Hooks } from "../hooks.ts";

/** Keeps a refusal or an empty reply from counting as an answer. After an empty one, the model is asked once more. */
export function unusableReply(): Hooks {
  let nudged = false;
  return {
    name: "unusable reply",
    beforeTurn() {
      nudged = false;
    },
    afterStep({ reply, results }, context) {
      const { stopReason } = reply;
      if (stopReason === "refusal")
        return { stop: { outcome: "failed", reason: "The model's service refused this request." } };
      if (results.length > 0 || textOf(reply).trim()) {
        nudged = false;
        if (stopReason === "length" && results.length === 0) {
          context.emit({ type: "notice", message: "The answer was cut off at the output limit (maxTokens)." });
        }
        return;
      }
      if (nudged && stopReason === "length") {
        const reason =
          "The model spent its whole output limit on thinking, twice. Raise maxTokens, or lower the reasoning level.";
        return { stop: { outcome: "failed", reason } };
      }
      if (nudged)
        return {
          failure: new ProviderError("transient", "The model gave an empty reply, twice.", { retryable: false }),
        };
      nudged = true;
      return { say: "Your last reply had no text and no tool call. Go on with the task, or give your answer." };
    },
  };
}
