import { type Credential, ProviderError } from "@pi2/ai";
import * as keys from "@pi2/ai/keys";
import type { KnownProfile } from "../config/load.ts";
import { configOf, type Instance, knownProfiles } from "../providers/registry.ts";
import type { Setup } from "./setup.ts";

export type KeySource = keys.KeySource;

/**
 * Where an instance's key comes from; the config's is first. `PI_API_KEY` is for whatever server the user points at,
 * so it is the last resort, and only where `generic` allows it.
 */
export function findKey(instance: Instance, setup: Setup, generic = false): KeySource | undefined {
  const { config, env, keyring } = setup;
  const given = (where: string, key = "") => (key.trim() ? { where, credential: { key: key.trim() } } : undefined);
  return (
    given(config.file, configOf(instance, config).apiKey) ??
    keys.findKey(instance.name, { keyring, env, profiles: knownProfiles(config) }) ??
    (generic && !instance.label ? given("PI_API_KEY", env.PI_API_KEY) : undefined)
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
  // Another command makes this key, and may have made a new one since. If the store cannot be read, the last one serves.
  if (instance.known?.setUp) await setup.keyring.reread().catch(() => {});
  const source = findKey(instance, setup, generic);
  if (!source?.stored) return source?.credential;
  const { keyring, env, config } = setup;
  const lookup = { keyring, env, profiles: knownProfiles(config), issuer: issuerOf(instance, setup) };
  return keys.credentialFor(instance.name, lookup).catch((error: unknown) => {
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
export function wantsKey(known: KnownProfile | undefined): boolean {
  return Boolean(known?.keyVariable ?? known?.oauth) && !known?.keyOptional;
}

/** For a profile with a `setUp`. */
export function notSetUp({ name, profile, label, known }: Instance, { keyring }: Setup): string {
  const others = Object.keys(keyring.stored).filter((stored) => stored.startsWith(`${profile}[`));
  const choices = others.length > 0 ? `Choose ${others.join(", ")}, or run` : "Run";
  return `${name} is not set up. ${choices}: ${known?.setUp?.replace(/\bNAME\b/, (word) => (label ? quoted(label) : word))}`;
}

export function howToGiveKey({ name, label, known }: Instance): string {
  const ways = [
    !label && known?.keyVariable && `set ${known.keyVariable}`,
    `run: pi2 --set-key ${quoted(name)}`,
    known?.oauth && `sign in: pi2 login ${quoted(name)}`,
  ];
  return ways.filter(Boolean).join(", or ");
}

/** Advice does not know its front end, so it also names the console's command. */
export const inConsole = (command: string) => `\nIn the console, type: ${command}`;

export function howToReplaceKey({ name }: Instance): string {
  return `To replace it, run: pi2 --set-key ${quoted(name)}${inConsole(`/provider key ${name}`)}`;
}

/** Enough to tell two keys apart, and nothing of a short one. */
export function mask(key: string): string {
  return key.length < 16 ? "••••" : `••••${key.slice(-4)}`;
}
