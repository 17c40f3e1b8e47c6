import { UsageError } from "@pi2/ai/text";
import { isInstance, knownProfiles, parseInstance, profileNames } from "../providers/registry.ts";
import { findKey, mask } from "../setup/key-sources.ts";
import { SLACK_TOKENS } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";

export interface KeyRow {
  /** A profile or an instance. */
  name: string;
  variable?: string;
  /** Absent if it has no key. */
  source?: string;
  masked?: string;
  signedIn?: boolean;
  canSignIn?: boolean;
}

const MAX_KEY_LENGTH = 16_384;

/** The name under which a key is stored: a key variable, a profile or an instance. */
export function keyName(given: string, { config }: Setup): string {
  const variable = given.trim().toUpperCase();
  if (SLACK_TOKENS.includes(variable)) return variable;
  return [...knownProfiles(config).values()].some(({ keyVariable }) => keyVariable === variable)
    ? variable
    : parseInstance(given, config).name;
}

/** Stores a key as it was pasted. Resolves to what happened, in words. */
export async function storeKey(setup: Setup, given: string, pasted: string): Promise<string> {
  const name = keyName(given, setup);
  const key = pasted
    .replace(/\p{Cf}/gu, "")
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2");
  if (!key) throw new UsageError("The key is empty, so nothing was stored.");
  if (key.length > MAX_KEY_LENGTH || /[^!-~]/.test(key)) {
    throw new UsageError("That is not a key: a key is one word of ASCII, of at most 16 KB. Nothing was stored.");
  }
  await setup.keyring.put(name, { key });
  return `Stored ${mask(key)} as ${name} in ${setup.keyring.where}.${shadowedKeyWarning(name, setup)}`;
}

/** A warning, if what is stored under `name` will not be used. */
export function shadowedKeyWarning(name: string, setup: Setup): string {
  const profile = isInstance(name, setup.config)
    ? name
    : [...knownProfiles(setup.config)].find(([, { keyVariable }]) => keyVariable === name)?.[0];
  const winner = profile && findKey(parseInstance(profile, setup.config), setup);
  return winner && winner.stored !== name
    ? ` For now ${profile} uses the key in ${winner.where}, which comes first.`
    : "";
}

export async function removeKey(setup: Setup, given: string): Promise<string> {
  const { keyring } = setup;
  // A name stays removable after its profile has left the config.
  const name = Object.hasOwn(keyring.stored, given) ? given : keyName(given, setup);
  if (!Object.hasOwn(keyring.stored, name)) {
    throw new UsageError(
      `Nothing is stored as ${name}. Stored are: ${Object.keys(keyring.stored).join(", ") || "no keys"}.`,
    );
  }
  await keyring.put(name, undefined);
  return `Removed ${name} from ${keyring.where}.`;
}

/** The key of a profile or an instance, wherever it comes from, or whatever else is stored under that name. */
export function readKey(setup: Setup, name: string): string | undefined {
  const { config, keyring } = setup;
  if (isInstance(name, config)) return findKey(parseInstance(name, config), setup)?.credential.key;
  return Object.hasOwn(keyring.stored, name) ? keyring.stored[name]?.key : undefined;
}

/** A random secret that is made once, and then stored and masked as keys are. A name with a slash is not listed. */
export async function generatedKey({ keyring }: Setup, name: string): Promise<string> {
  let key = Buffer.from(crypto.getRandomValues(new Uint8Array(32))).toString("hex");
  await keyring.update(name, async (stored) => {
    key = stored?.key ?? key;
    return stored ?? { key };
  });
  return key;
}

/** Each profile, followed by its instances. */
export function listKeys(setup: Setup): KeyRow[] {
  const { config, keyring } = setup;
  // A name with a slash is an MCP server's sign-in, or a generated secret.
  const named = [
    ...Object.keys(keyring.stored).filter((name) => !name.includes("/")),
    ...Object.keys(config.providers ?? {}),
  ].map((name) => name.toLowerCase());
  return profileNames(config)
    .flatMap((profile) => [profile, ...new Set(named.filter((name) => name.startsWith(`${profile}[`)))])
    .filter((name) => !knownProfiles(config).get(name)?.setUp)
    .map((name) => {
      const instance = parseInstance(name, config);
      const found = findKey(instance, setup, instance.known?.server !== undefined);
      const variable = instance.label ? undefined : instance.known?.keyVariable;
      return {
        name,
        variable,
        source: found?.where,
        masked: found && mask(found.credential.key),
        signedIn: Boolean(found?.credential.oauth),
        canSignIn: Boolean(instance.known?.oauth),
      };
    });
}

/** Those of Slack's tokens that are set. */
export function listTokens({ env, keyring }: Setup): KeyRow[] {
  return SLACK_TOKENS.flatMap((name) => {
    const given = env[name]?.trim();
    const key = given || keyring.stored[name]?.key;
    return key ? { name, variable: name, source: given ? name : keyring.where, masked: mask(key) } : [];
  });
}
