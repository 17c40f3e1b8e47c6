import type { CustomEntry, Entry } from "@pi2/agent-core";
import type { Reasoning } from "@pi2/ai";
import type { Environment } from "../config/places.ts";
import type { Target } from "./connect.ts";

/** What the user chose for a session, which a resume brings back. The permission mode is never among it. */
export interface Choices extends Target {
  reasoning?: Reasoning;
  /** Instances, and models of the chosen provider, to go on with when it fails. */
  fallback?: string[];
  /** Whether to pick a light or a pro model for each turn. */
  auto?: boolean;
  /** Whether to climb to a stronger model when steps keep failing. */
  escalate?: boolean;
  /** What ends dsv4-b's minimal start: a tool call, or `either` that or a text reply. */
  promote?: "tool-call" | "either";
  /** Replaces the built-in system prompt. */
  system?: string;
  appendSystem?: string;
  /** The name of a prompt file to add to the system prompt. Empty for none. */
  activePrompt?: string;
  /** The names of the tools to offer. */
  tools?: string[];
}

const NAMESPACE = "pi2.choices";
const VERSION = 1;

/** Lays `over` on `under`. What was chosen for one provider or model does not carry over to another. */
export function overlay(under: Choices, over: Choices): Choices {
  const named = over.provider !== undefined || over.endpoint !== undefined;
  const service = ({ provider, endpoint }: Choices) => provider?.toLowerCase().replace(/\[.*/, "") ?? endpoint;
  const kept = named && service(over) !== service(under) ? {} : under;
  const { provider, endpoint } = named ? over : under;
  const model = over.model ?? kept.model;
  return {
    provider,
    endpoint,
    model,
    contextWindow: over.contextWindow ?? (model === kept.model ? kept.contextWindow : undefined),
    // Choosing a model turns Auto mode off.
    auto: over.auto ?? (over.model === undefined ? kept.auto : undefined),
    escalate: over.escalate ?? kept.escalate,
    reasoning: over.reasoning ?? under.reasoning,
    fallback: over.fallback ?? under.fallback,
    promote: over.promote ?? under.promote,
    system: over.system ?? under.system,
    appendSystem: over.appendSystem ?? under.appendSystem,
    activePrompt: over.activePrompt ?? under.activePrompt,
    tools: over.tools ?? under.tools,
  };
}

export function choicesInEnvironment({ PI_FALLBACK }: Environment): Choices {
  return PI_FALLBACK?.trim() ? { fallback: PI_FALLBACK.split(/[\s,]+/).filter(Boolean) } : {};
}

export function choicesEntry(choices: Choices): CustomEntry {
  return { type: "custom", namespace: NAMESPACE, version: VERSION, data: { ...choices } };
}

export function savedChoices(entries: readonly Entry[]): Choices | undefined {
  const entry = entries.findLast(
    (entry) => entry.type === "custom" && entry.namespace === NAMESPACE && entry.version === VERSION,
  );
  return entry?.type === "custom" ? (entry.data as Choices) : undefined;
}
