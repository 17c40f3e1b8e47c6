import { type ErrorKind, ProviderError } from "../provider-error.ts";
import type { Ending, Reply } from "../reply.ts";

// One table for all wires, since gateways pass on the words of whichever service is behind them.
const ENDINGS: Record<string, Ending> = {
  length: "length",
  max_tokens: "length",
  max_output_tokens: "length",
  model_length: "length",
  refusal: "refusal",
  content_filter: "refusal",
  safety: "refusal",
  recitation: "refusal",
  sensitive: "refusal",
  pause_turn: "pause",
  schema_enforcement_failed: "malformed",
  malformed_function_call: "malformed",
  function_call_filter: "malformed",
};

const FAILURES: Record<string, ErrorKind> = {
  model_context_window_exceeded: "overflow",
  error: "transient",
  // vLLM, when it drops a request.
  abort: "transient",
  network_error: "transient",
  insufficient_system_resource: "transient",
  malformed_response: "transient",
};

/** Records why the model stopped, or throws if that is a failure. A reason that we do not know is a normal stop. */
export function applyStopReason(reply: Reply, reason: string): void {
  // Gemini's Chat endpoint adds its own reason after a colon.
  const name = reason.toLowerCase().replace(/\s*:.*/s, "");
  const failure = Object.hasOwn(FAILURES, name) && FAILURES[name];
  if (failure) throw new ProviderError(failure, `The reply ended with "${reason}".`);
  reply.ending = (Object.hasOwn(ENDINGS, name) && ENDINGS[name]) || "stop";
}
