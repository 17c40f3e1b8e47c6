import type { Environment } from "../http/proxy.ts";
import { Transport } from "../http/transport.ts";
import { PROFILES } from "../profiles.ts";
import type { Credential, ProviderProfile } from "../provider.ts";
import type { Keyring } from "./keyring.ts";

export interface KeySource {
  /** Completes "the key in". */
  where: string;
  credential: Credential;
  /** Its name in the store, if it is stored. */
  stored?: string;
}

export interface KeyLookup {
  keyring: Keyring;
  /** Where key variables and proxies are read. */
  env?: Environment;
  /** By default, the built-in ones. */
  profiles?: ReadonlyMap<string, ProviderProfile>;
  /** Where a sign-in is renewed, in place of its profile's issuer. */
  issuer?: string;
}

const BUILT_IN: ReadonlyMap<string, ProviderProfile> = new Map(Object.entries(PROFILES));
const REFRESH_TIMEOUT_MS = 30_000;

/**
 * The key for a profile: in its variable, or stored under its name, its variable's, or that of a profile with the same
 * variable. An instance with a label, such as `deepseek[work]`, has only its own.
 */
export function findKey(name: string, { keyring, env = {}, profiles = BUILT_IN }: KeyLookup): KeySource | undefined {
  const variable = profiles.get(name)?.keyVariable;
  const key = variable && env[variable]?.trim();
  if (key) return { where: variable, credential: { key } };
  const sharing = [...profiles].flatMap(([other, { keyVariable }]) => (keyVariable === variable ? other : []));
  const stored = [name, ...(variable ? [variable, ...sharing] : [])].find((one) => Object.hasOwn(keyring.stored, one));
  const credential = stored && keyring.stored[stored];
  return credential ? { where: `${keyring.where}, as ${stored}`, credential, stored } : undefined;
}

/** The credential for one request, with a sign-in's token renewed first if need be. */
export async function credentialFor(name: string, lookup: KeyLookup): Promise<Credential | undefined> {
  const { keyring, env = {}, profiles = BUILT_IN } = lookup;
  const source = findKey(name, lookup);
  const { refresh, issuer = "" } = profiles.get(name.replace(/\[.*/, ""))?.oauth ?? {};
  if (!source?.stored || !refresh) return source?.credential;
  // The caller cannot abort this: a refresh that is cut off may have spent the only refresh token.
  return keyring.current(source.stored, (stale) =>
    refresh(stale, {
      transport: new Transport(env),
      issuer: lookup.issuer ?? issuer,
      signal: AbortSignal.timeout(REFRESH_TIMEOUT_MS),
    }),
  );
}
