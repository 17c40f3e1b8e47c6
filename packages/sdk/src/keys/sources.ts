import { type Credential, ProviderError, Transport } from "@pi2/ai";
import { configOf, type Instance, type Known, knownProfiles } from "../models/registry.ts";
import type { Setup } from "../setup.ts";

export interface KeySource {
  /** Completes "the key in". */
  where: string;
  credential: Credential;
  /** Its name in the store, if it is stored. */
  stored?: string;
}

const REFRESH_TIMEOUT_MS = 30_000;

/**
 * Where an instance's key comes from. An instance with a label has only its own. `PI_API_KEY` is for whatever server
 * the user points at, so it is the last resort, and only where `generic` allows it.
 */
export function findKey(instance: Instance, { config, env, keyring }: Setup, generic = false): KeySource | undefined {
  const fromEnv = (name: string | undefined) =>
    name && env[name]?.trim() ? { where: name, credential: { key: env[name].trim() } } : undefined;
  const fromStore = (name: string | undefined) => {
    const credential = name && Object.hasOwn(keyring.stored, name) && keyring.stored[name];
    return credential ? { where: `${keyring.where}, as ${name}`, credential, stored: name } : undefined;
  };
  const key = configOf(instance, config).apiKey?.trim();
  if (key) return { where: config.file, credential: { key } };
  if (instance.label) return fromStore(instance.name);

  const variable = instance.known?.keyVariable;
  const siblings = [...knownProfiles(config)].flatMap(([name, { keyVariable }]) =>
    variable && keyVariable === variable ? name : [],
  );
  return (
    fromEnv(variable) ??
    [instance.name, variable, ...siblings].map(fromStore).find(Boolean) ??
    (generic ? fromEnv("PI_API_KEY") : undefined)
  );
}

export function issuerOf(instance: Instance, { config }: Setup): string {
  return (configOf(instance, config).authUrl ?? instance.known?.oauth?.issuer ?? "").replace(/\/$/, "");
}

/** The credential for one request, with a sign-in's token renewed first if need be. */
export async function credentialFor(
  instance: Instance,
  setup: Setup,
  generic: boolean,
): Promise<Credential | undefined> {
  const source = findKey(instance, setup, generic);
  const refresh = instance.known?.oauth?.refresh;
  if (!source?.stored || !refresh) return source?.credential;
  // No abort here: a refresh that is cut off may have spent the only refresh token.
  const context = () => ({
    transport: new Transport(setup.env),
    issuer: issuerOf(instance, setup),
    signal: AbortSignal.timeout(REFRESH_TIMEOUT_MS),
  });
  return setup.keyring
    .current(source.stored, (stale) => refresh(stale, context()))
    .catch((error: unknown) => {
      if (!ProviderError.is(error) || error.kind !== "auth") throw error;
      throw error.with(
        `${error.message} Sign in again: pi2 login ${quoted(instance.name)}${inConsole(`/login ${instance.name}`)}`,
      );
    });
}

/** Brackets mean something to a shell. */
function quoted(name: string): string {
  return name.includes("[") ? `'${name}'` : name;
}

/** Whether the service itself refuses a request that has no key. */
export function wantsKey(known: Known | undefined): boolean {
  return Boolean(known?.keyVariable ?? known?.oauth) && !known?.keyOptional;
}

export function howToGiveKey({ name, label, known }: Instance): string {
  const ways = [
    !label && known?.keyVariable && `set ${known.keyVariable}`,
    `run: pi2 --set-key ${quoted(name)}`,
    known?.oauth && `sign in: pi2 login ${quoted(name)}`,
  ];
  return ways.filter(Boolean).join(", or ");
}

/** Advice is worded without knowing the front end, so it names the console's way as well. */
export const inConsole = (command: string) => `\nIn the console, type: ${command}`;

export function howToReplaceKey({ name }: Instance): string {
  return `To replace it, run: pi2 --set-key ${quoted(name)}${inConsole(`/provider key ${name}`)}`;
}

/** Enough to tell two keys apart, and nothing of a short one. */
export function mask(key: string): string {
  return key.length < 16 ? "••••" : `••••${key.slice(-4)}`;
}
