import type { KnownProfile } from "../config/load.ts";
import { assertProvider } from "../providers/provider-check.ts";
import { knownKeys } from "./secrets.ts";
import type { Setup } from "./setup.ts";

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
    const known: KnownProfile = { ...profile, provider };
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
