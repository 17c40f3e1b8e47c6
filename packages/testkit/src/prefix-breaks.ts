import type { ReceivedRequest } from "./script.ts";
import { WIRES } from "./wires.ts";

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
