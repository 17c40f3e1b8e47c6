import type { ThinkingConfig, ThinkingLevel } from "@google/genai/web";
import { nearestEffort, type Reasoning, traitsOf } from "@pi2/ai";

/** What a generation of models takes. */
export interface Generation {
  /** Calls need thought signatures, and a result may hold images. */
  signsCalls: boolean;
  thinking(wanted: Reasoning | undefined, model: string): ThinkingConfig | undefined;
}

const BUDGETS = { off: 0, minimal: 512, low: 2048, medium: 8192, high: 16_384, xhigh: 24_576, max: 24_576 };
const LEAST_PRO_BUDGET = 128;

const WITHOUT_THINKING: Generation = { signsCalls: false, thinking: () => undefined };

const WITH_BUDGET: Generation = {
  signsCalls: false,
  thinking(wanted, model) {
    const thinkingBudget = wanted && (BUDGETS[wanted] || (model.includes("-pro") ? LEAST_PRO_BUDGET : 0));
    return { includeThoughts: thinkingBudget !== 0, thinkingBudget };
  },
};

/** These cannot stop thinking, so `off` is their lowest level. */
const WITH_LEVELS: Generation = {
  signsCalls: true,
  thinking(wanted, model) {
    const level = nearestEffort(wanted, traitsOf(model).efforts ?? ["low", "high"]);
    return { includeThoughts: true, thinkingLevel: level?.toUpperCase() as ThinkingLevel | undefined };
  },
};

export function generationOf(model: string): Generation {
  if (/gemini-2\.5/.test(model)) return WITH_BUDGET;
  return /gemini-(?![12]\b)/.test(model) ? WITH_LEVELS : WITHOUT_THINKING;
}
