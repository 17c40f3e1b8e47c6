import { bedrock } from "./bedrock/wire.ts";
import { chat } from "./chat/wire.ts";
import { gemini } from "./gemini/wire.ts";
import { messages } from "./messages/wire.ts";
import { responses } from "./responses/wire.ts";
import type { ReceivedRequest, ScriptedWire } from "./script.ts";
import type { Wire } from "./wire.ts";

export const WIRES: Record<ScriptedWire, Wire> = { chat, messages, responses, gemini, bedrock };

/** How many requests fail to extend the one before, cache marks aside. Each would miss a prompt cache. */
export function prefixBreaks(
  requests: readonly (Pick<ReceivedRequest, "wire" | "body"> & { model?: string })[],
): number {
  let breaks = 0;
  let before: unknown[] = [];
  for (const { wire, body, model = body.model } of requests) {
    const prompt = [wire, model, ...WIRES[wire].prompt(body)];
    if (before.some((part, index) => part !== prompt[index])) breaks++;
    before = prompt;
  }
  return breaks;
}
