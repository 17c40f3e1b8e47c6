import type { CustomEntry, Entry } from "@pi2/agent-core";
import { UsageError } from "@pi2/ai/text";
import { addGrant, readGrants } from "../config/grants.ts";
import type { Environment, Places } from "../config/places.ts";
import { type Choices, fromSettings } from "../config/settings.ts";

const NAMESPACE = "pi2.choices";
const VERSION = 1;

/** Merges `over` into `under`. What was chosen for one provider or model does not carry over to another. */
export function overlay(under: Choices, over: Choices): Choices {
  const named = over.provider !== undefined || over.endpoint !== undefined;
  const service = ({ provider, endpoint }: Choices) => provider?.toLowerCase().replace(/\[.*/, "") ?? endpoint;
  const kept = named && service(over) !== service(under) ? {} : under;
  const { provider, endpoint } = named ? over : under;
  const model = over.model ?? kept.model;
  const perProvider = {
    provider,
    endpoint,
    model,
    contextWindow: over.contextWindow ?? (model === kept.model ? kept.contextWindow : undefined),
    // Choosing a model turns Auto mode off.
    auto: over.auto ?? (over.model === undefined ? kept.auto : undefined),
    escalate: over.escalate ?? kept.escalate,
  };
  const rest = fromSettings("schema", (name) => [name, over[name] ?? under[name]]);
  // Spread twice, to keep the order of keys that sessions are stored and compared in.
  return { ...perProvider, ...rest, ...perProvider };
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

// A session file can come from anyone, so the server that it names is used only if this user has named it too.

const isKnown = (endpoint: string, places: Places) =>
  readGrants(places, () => {}).some((grant) => grant.endpoint === endpoint);

/** For storing. A query can hold a token, so it is dropped, and such an address has to be given again. */
export function withoutQuery(endpoint: string | undefined): string | undefined {
  return endpoint?.replace(/\?.*/s, "?…");
}

export function rememberEndpoint({ endpoint }: Choices, places: Places): void {
  if (endpoint && !endpoint.includes("?") && !isKnown(endpoint, places)) addGrant(places, { endpoint });
}

export function requireKnownEndpoint({ endpoint }: Choices, given: Choices, places: Places): void {
  if (!endpoint || given.endpoint !== undefined || isKnown(endpoint, places)) return;
  throw new UsageError(
    `That session used the server ${endpoint}. To go on there, give it again with -e; or choose another with --provider.`,
  );
}
