import { messageOf } from "@pi2/agent-core/internal";
import {
  CONTRACT_VERSION,
  isJsonObject,
  type Model,
  type Provider,
  ProviderError,
  type ProviderSettings,
} from "@pi2/ai";
import { UsageError } from "@pi2/ai/text";
import { ALIASES, BUILT_IN } from "./registry.ts";

type Rule = [must: string, holds: (value: unknown) => boolean];

const isText = (value: unknown): value is string => typeof value === "string" && value !== "";
const isRate = (value: unknown) => typeof value === "number" && value >= 0 && value < Number.POSITIVE_INFINITY;

/** Each of these may be left out. */
const PROFILE_FIELDS: Record<string, Rule> = {
  baseUrl: ["a URL", isText],
  model: ["a model's id", isText],
  setUp: ["a command", isText],
  keyVariable: ["a name such as ACME_API_KEY", (value) => isText(value) && /^[A-Z][A-Z0-9_]*$/.test(value)],
  models: [
    "a list of { id, contextWindow, images }",
    (value) => Array.isArray(value) && value.every((model) => isText(model?.id) && isRate(model.contextWindow ?? 0)),
  ],
  oauth: [
    "{ issuer, login, refresh }",
    (value) => isJsonObject(value) && isText(value.issuer) && typeof value.login === "function",
  ],
};

/** It is someone else's code, which may have been written without types, or for another pi2. */
export function assertProvider(value: unknown): asserts value is Provider {
  const { contract, profiles, prices, createModel } = (value ?? {}) as Record<string, unknown>;
  if (typeof contract !== "number") throw new UsageError("This is not a provider. Make one with defineProvider.");
  assertContract(contract);
  if (typeof createModel !== "function") throw new UsageError("The provider has no createModel function.");
  if (!isJsonObject(profiles) || Object.keys(profiles).length === 0)
    throw new UsageError("The provider has no profiles. Give it one, as in profiles: { acme: {} }.");
  for (const [name, profile] of Object.entries(profiles)) assertProfile(name, profile);
  for (const [id, price] of Object.entries(prices ?? {})) {
    if (![price?.input, price?.output, price?.cacheRead ?? 0, price?.cacheWrite ?? 0].every(isRate))
      throw new UsageError(`The price of ${id} must be { input, output }, as numbers of USD a million tokens.`);
  }
}

/** A provider may be third-party code, so its errors are prefixed with its name. */
export function checkedModel(provider: Pick<Provider, "createModel">, settings: ProviderSettings): Model {
  try {
    const made = provider.createModel(settings);
    if (!made?.info || typeof made.stream !== "function")
      throw new Error("Its createModel must return a model, and not a promise of one.");
    assertContract(made.contract);
    return made;
  } catch (error) {
    throw ProviderError.is(error) ? error : new UsageError(`${settings.instance}: ${messageOf(error)}`);
  }
}

function assertContract(contract: unknown): void {
  if (contract === CONTRACT_VERSION) return;
  const stale = Number(contract) > CONTRACT_VERSION ? "pi2" : "the provider";
  throw new UsageError(
    `The provider was written for version ${contract} of the provider contract, and this pi2 has version ${CONTRACT_VERSION}. Update ${stale}.`,
  );
}

export function assertProfileName(name: string): void {
  if (!/^[a-z][a-z0-9._-]{0,39}$/.test(name))
    throw new UsageError(
      `The profile name "${name}" must be 1 to 40 lower-case letters, digits, dots, dashes or underscores, and start with a letter.`,
    );
  if (BUILT_IN.has(name) || ALIASES.has(name))
    throw new UsageError(`The provider has a profile named ${name}, and so has pi2. It needs another name.`);
}

function assertProfile(name: string, profile: unknown): void {
  assertProfileName(name);
  if (!isJsonObject(profile)) throw new UsageError(`profiles.${name} must be an object.`);
  for (const [field, [must, holds]] of Object.entries(PROFILE_FIELDS)) {
    if (profile[field] !== undefined && !holds(profile[field]))
      throw new UsageError(`profiles.${name}.${field} must be ${must}.`);
  }
}
