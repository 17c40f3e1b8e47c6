import type { CustomEntry, Entry } from "@pi2/agent-core";
import type { Reasoning } from "@pi2/ai";
import type { Config } from "./config/schema.ts";

/** What the user chose for a session, which a resume brings back. The permission mode is never among it. */
export interface Choices {
  provider?: string;
  /** With `provider`, replaces its base URL; without, any OpenAI-compatible server. */
  endpoint?: string;
  model?: string;
  contextWindow?: number;
  reasoning?: Reasoning;
  /** Replaces the built-in system prompt. */
  system?: string;
  appendSystem?: string;
  /** The names of the tools to offer. */
  tools?: string[];
}

const NAMESPACE = "pi2.choices";

/** Lays `over` on `under`. A model belongs to its provider, and a window to its model, so they go when those change. */
export function overlay(under: Choices, over: Choices): Choices {
  const named = over.provider !== undefined || over.endpoint !== undefined;
  const moved =
    named &&
    (over.provider?.toLowerCase() !== under.provider?.toLowerCase() ||
      (!over.provider && over.endpoint !== under.endpoint));
  const { provider, endpoint } = named ? over : under;
  const model = over.model ?? (moved ? undefined : under.model);
  return {
    provider,
    endpoint,
    model,
    contextWindow: over.contextWindow ?? (moved || model !== under.model ? undefined : under.contextWindow),
    reasoning: over.reasoning ?? under.reasoning,
    system: over.system ?? under.system,
    appendSystem: over.appendSystem ?? under.appendSystem,
    tools: over.tools ?? under.tools,
  };
}

export function configuredChoices({ provider, model, reasoning }: Config): Choices {
  return { provider, model, reasoning };
}

export function choicesEntry(choices: Choices): CustomEntry {
  return { type: "custom", namespace: NAMESPACE, version: 1, data: { ...choices } };
}

export function savedChoices(entries: readonly Entry[]): Choices | undefined {
  const entry = entries.findLast((entry) => entry.type === "custom" && entry.namespace === NAMESPACE);
  return entry?.type === "custom" ? (entry.data as Choices) : undefined;
}
