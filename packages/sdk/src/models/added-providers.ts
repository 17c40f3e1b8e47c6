import { CONTRACT_VERSION, isJsonObject, type Provider } from "@pi2/ai";
import { knownKeys } from "../keys/secrets.ts";
import type { Setup } from "../setup.ts";
import { UsageError } from "../usage-error.ts";
import { ALIASES, BUILT_IN, type Known } from "./registry.ts";

/**
 * Makes a provider's profiles known to this setup alone, in place of any that were added under the same names.
 * Throws a `UsageError`, and adds nothing, if it is not a provider that we can use. Returns the function that takes
 * the profiles away again.
 */
export function addProvider({ config, env, redactor }: Setup, provider: unknown): () => void {
  assertProvider(provider);
  config.added ??= new Map();
  const { added } = config;
  const profiles = Object.entries(provider.profiles).map(([name, profile]) => {
    const known: Known = { ...profile, provider };
    const replaced = added.get(name);
    added.set(name, known);
    return { name, known, replaced };
  });
  for (const [name, key] of knownKeys(config, env)) redactor.add(name, key);
  return () => {
    for (const { name, known, replaced } of profiles) {
      if (added.get(name) !== known) continue;
      if (replaced) added.set(name, replaced);
      else added.delete(name);
    }
  };
}

/** It is someone else's code, which may have been written without types, or for another pi2. */
export function assertProvider(value: unknown): asserts value is Provider {
  const { contract, profiles, createModel } = (value ?? {}) as Record<string, unknown>;
  if (typeof contract !== "number") throw new UsageError("This is not a provider. Make one with defineProvider.");
  if (contract !== CONTRACT_VERSION) {
    const stale = contract > CONTRACT_VERSION ? "pi2" : "the provider";
    throw new UsageError(
      `The provider was written for version ${contract} of the provider contract, and this pi2 has version ${CONTRACT_VERSION}. Update ${stale}.`,
    );
  }
  if (typeof createModel !== "function") throw new UsageError("The provider has no createModel function.");
  if (!isJsonObject(profiles) || Object.keys(profiles).length === 0)
    throw new UsageError("The provider has no profiles. Give it one, as in profiles: { acme: {} }.");
  for (const name of Object.keys(profiles)) {
    if (!/^[a-z][a-z0-9._-]{0,39}$/.test(name))
      throw new UsageError(`The profile name "${name}" must be 1 to 40 lower-case letters, digits, dots or dashes.`);
    if (BUILT_IN.has(name) || ALIASES.has(name))
      throw new UsageError(`The provider has a profile named ${name}, and so has pi2. It needs another name.`);
  }
}
