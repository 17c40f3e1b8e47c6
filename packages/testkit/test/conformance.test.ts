import { PROFILES, WIRE_NAMES } from "@pi2/ai/internal";
import { describe, test } from "vitest";
import { WIRE_CASES } from "../src/index.ts";
import { bare, bedrock, google, profile } from "./targets.ts";

describe.concurrent.each([
  ...WIRE_NAMES.map((wire) => [`the ${wire} wire`, bare(wire)]),
  ...Object.keys(PROFILES).map((name) => [name, profile(name)]),
  ["google", google("google")],
  ["google with Gemini 2.5", google("google", "gemini-2.5-pro")],
  ["vertex", google("vertex")],
  ["bedrock", bedrock()],
  ["bedrock with Claude 4.5", bedrock("us.anthropic.claude-haiku-4-5-20251001-v1:0")],
  ["bedrock with DeepSeek R1", bedrock("us.deepseek.r1-v1:0")],
])("%s", (_, target) => {
  for (const { name, run } of WIRE_CASES) test(name, () => run(target));
});
