import type { ModelRequest } from "./script.ts";
import { WIRES } from "./wires.ts";

/** How many requests fail to extend the one before, cache marks aside. Each would miss a prompt cache. */
export function prefixBreaks(requests: readonly Pick<ModelRequest, "wire" | "body">[]): number {
  let breaks = 0;
  let before: unknown[] = [];
  for (const { wire, body } of requests) {
    const prompt = [wire, body.model, ...WIRES[wire].prompt(body)];
    if (before.some((part, index) => part !== prompt[index])) breaks++;
    before = prompt;
  }
  return breaks;
}
