import { makersListing } from "./catalog/lookup.ts";
import { REASONING_LEVELS, type Reasoning } from "./contract.ts";

/** What holds for a model, whoever serves it. */
export interface Traits {
  contextWindow?: number;
  maxOutput?: number;
  images?: boolean;
  /** The reasoning levels that it accepts; empty if it refuses them all. */
  efforts?: readonly Reasoning[];
  /** Claude's two ways to ask for thinking. Either way, it is signed and bound to all that came before it. */
  claude?: "budget" | "adaptive";
  /** It refuses `temperature`. */
  fixedTemperature?: boolean;
  /** @internal On the Chat wire, it wants `max_completion_tokens`. */
  completionTokens?: boolean;
  /** @internal On the Chat wire, it takes tools only with reasoning off. */
  chatToolsNeedReasoningOff?: boolean;
}

const LOW_TO_HIGH = ["low", "medium", "high"] as const;
const LOW_TO_MAX = [...LOW_TO_HIGH, "xhigh", "max"] as const;
const OFF_TO_MAX = ["off", ...LOW_TO_MAX] as const;

const CLAUDE = { images: true, fixedTemperature: true, contextWindow: 1_000_000, maxOutput: 128_000 };
const CLAUDE_OLD: Traits = { ...CLAUDE, claude: "budget", efforts: REASONING_LEVELS, contextWindow: 200_000 };
const CLAUDE_4: Traits = { ...CLAUDE_OLD, maxOutput: 32_000 };
const CLAUDE_4_6: Traits = { ...CLAUDE, claude: "adaptive", efforts: ["off", ...LOW_TO_HIGH, "max"] };
const CLAUDE_MAY_THINK: Traits = { ...CLAUDE, claude: "adaptive", efforts: OFF_TO_MAX };
const CLAUDE_MUST_THINK: Traits = { ...CLAUDE, claude: "adaptive", efforts: LOW_TO_MAX };

const OPENAI_REASONING = { images: true, fixedTemperature: true, completionTokens: true, efforts: LOW_TO_HIGH };
const GPT_5: Traits = { ...OPENAI_REASONING, contextWindow: 272_000, maxOutput: 128_000 };
const GPT_5_4: Traits = { ...GPT_5, efforts: ["off", ...LOW_TO_HIGH, "xhigh"], chatToolsNeedReasoningOff: true };
// 1.05M in all, of which this much may be input.
const GPT_6: Traits = { ...GPT_5_4, contextWindow: 922_000, efforts: OFF_TO_MAX };

const GEMINI: Traits = { contextWindow: 1_048_576, maxOutput: 65_536, images: true, efforts: LOW_TO_HIGH };

/** By prefix of the id, with dots as dashes; the longest wins. The limits are for models that the catalog lacks. */
const FAMILIES: Record<string, Traits> = {
  claude: CLAUDE_MUST_THINK,
  "claude-3": { ...CLAUDE_OLD, maxOutput: 8192, efforts: [] },
  "claude-3-7": CLAUDE_4,
  "claude-haiku-4": CLAUDE_4,
  "claude-haiku-5": CLAUDE_MAY_THINK,
  "claude-opus-4": CLAUDE_4,
  "claude-opus-4-6": CLAUDE_4_6,
  "claude-opus-4-7": CLAUDE_MAY_THINK,
  "claude-opus-4-8": CLAUDE_MAY_THINK,
  "claude-opus-5": CLAUDE_MAY_THINK,
  "claude-opus-5-": CLAUDE_MUST_THINK,
  "claude-sonnet-4": CLAUDE_4,
  "claude-sonnet-4-6": CLAUDE_4_6,
  "claude-sonnet-5": CLAUDE_MAY_THINK,
  "claude-sonnet-5-": CLAUDE_MUST_THINK,
  "deepseek-v4": { contextWindow: 1_000_000, maxOutput: 384_000 },
  gemini: GEMINI,
  "gpt-4": { efforts: [] },
  "gpt-5": { ...GPT_5, efforts: ["minimal", ...LOW_TO_HIGH] },
  "gpt-5-1": { ...GPT_5, efforts: ["off", ...LOW_TO_HIGH] },
  "gpt-5-2": { ...GPT_5_4, chatToolsNeedReasoningOff: false },
  "gpt-5-3": { ...GPT_5_4, chatToolsNeedReasoningOff: false },
  "gpt-5-4": GPT_5_4,
  "gpt-5-5": GPT_5_4,
  "gpt-5-6": GPT_5_4,
  "gpt-6": GPT_6,
  "gpt-6-astra": { ...GPT_6, efforts: LOW_TO_MAX },
  "gpt-6-2-astra": { ...GPT_6, efforts: LOW_TO_MAX },
  "gpt-6-2-sol": { ...GPT_6, efforts: LOW_TO_MAX },
  "gpt-6-3-astra": { ...GPT_6, efforts: LOW_TO_MAX },
  "gpt-oss": { images: false, efforts: LOW_TO_HIGH },
  "grok-4-7": { contextWindow: 500_000, efforts: [...LOW_TO_HIGH, "xhigh"] },
  o1: OPENAI_REASONING,
  o3: OPENAI_REASONING,
  o4: OPENAI_REASONING,
};

export function traitsOf(model: string): Traits {
  const { price: _, ...limits } = makersListing(model) ?? {};
  return { ...byLongestPrefix(FAMILIES, plainModelId(model)), ...limits };
}

/** Gateways put the vendor first, and vary the dots: "anthropic/claude-opus-5.5", "us.anthropic.claude-opus-5-5". */
function plainModelId(model: string): string {
  return model
    .toLowerCase()
    .replace(/^.*(\/|anthropic\.)/, "")
    .replaceAll(".", "-");
}

export function byLongestPrefix<Value>(table: Readonly<Record<string, Value>>, id: string): Value | undefined {
  const matches = Object.entries(table).filter(([prefix]) => id.toLowerCase().startsWith(prefix.toLowerCase()));
  return matches.sort(([a], [b]) => b.length - a.length)[0]?.[1];
}

/** The accepted level nearest to `wanted`. A tie leans to `high`, and a wish to think never becomes `off`. */
export function nearestEffort(wanted: Reasoning | undefined, accepted: readonly Reasoning[]): Reasoning | undefined {
  if (wanted === undefined || accepted.includes(wanted)) return wanted;
  const distance = (a: Reasoning, b: Reasoning) => Math.abs(REASONING_LEVELS.indexOf(a) - REASONING_LEVELS.indexOf(b));
  return accepted
    .filter((level) => level !== "off")
    .sort((a, b) => distance(a, wanted) - distance(b, wanted) || distance(a, "high") - distance(b, "high"))[0];
}
