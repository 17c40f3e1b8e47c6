import { type JsonObject, nearestEffort, type Reasoning, type Traits } from "@pi2/ai";

/** Converse has one shape for all models, but each family takes only part of it. */
export interface Family {
  pattern: RegExp;
  /** Which of the user's turns may end in a cache point. The system text then may too. */
  cachePoints?: "any" | "without results";
  /** Betas to ask for when there are tools. */
  toolBetas?: string[];
  /** A result may hold images and a status, and share its turn with the user's words. */
  richResults?: boolean;
  /** The model's own fields that ask for thinking. */
  thinking?(wanted: Reasoning | undefined, traits: Traits, maxTokens: number): JsonObject | undefined;
}

const LOW_TO_HIGH = ["low", "medium", "high"] as const;
const MIN_BUDGET = 1024;
const BUDGETS = { minimal: MIN_BUDGET, low: 2048, medium: 8192, high: 16_384, xhigh: 24_576, max: 32_768 };

/** The first match wins. */
const FAMILIES: Family[] = [
  { pattern: /claude-3-(?!7)/, richResults: true },
  {
    pattern: /claude/,
    richResults: true,
    cachePoints: "any",
    // Else Claude is silent while it writes a large call, for longer than we wait.
    toolBetas: ["fine-grained-tool-streaming-2025-05-14"],
    thinking: claudeThinking,
  },
  {
    pattern: /nova-2/,
    richResults: true,
    cachePoints: "without results",
    // At "high" it refuses a temperature and an output limit.
    thinking: (wanted) =>
      wanted && wanted !== "off"
        ? { reasoningConfig: { type: "enabled", maxReasoningEffort: nearestEffort(wanted, ["low", "medium"]) } }
        : undefined,
  },
  { pattern: /nova/, richResults: true, cachePoints: "without results" },
  { pattern: /gpt-oss/, thinking: (wanted) => wanted && { reasoning_effort: nearestEffort(wanted, LOW_TO_HIGH) } },
  // Its ARN hides the model. One that cannot cache refuses the points, and they are left out.
  { pattern: /application-inference-profile/, cachePoints: "any" },
];

export function familyOf(model: string): Omit<Family, "pattern"> {
  return FAMILIES.find(({ pattern }) => pattern.test(model)) ?? {};
}

function claudeThinking(wanted: Reasoning | undefined, traits: Traits, maxTokens: number): JsonObject | undefined {
  const { claude, efforts = [] } = traits;
  const level = nearestEffort(wanted, efforts);
  if (level === "off") return { thinking: { type: "disabled" } };
  if (claude === "adaptive" && (level || !efforts.includes("off"))) {
    // Without `display` the text is withheld, and with it Sonnet's remarks between calls.
    return {
      thinking: { type: "adaptive", display: "summarized" },
      ...(level && { output_config: { effort: level } }),
    };
  }
  const budget = level ? Math.min(BUDGETS[level], Math.floor(maxTokens * 0.75)) : 0;
  return budget >= MIN_BUDGET ? { thinking: { type: "enabled", budget_tokens: budget } } : undefined;
}
