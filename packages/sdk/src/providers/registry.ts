import { join } from "node:path";
import type { Provider } from "@pi2/ai";
import { PROFILES } from "@pi2/ai/internal";
import { oneOf, UsageError } from "@pi2/ai/text";
import bedrock from "@pi2/provider-bedrock";
import google from "@pi2/provider-google";
import local from "@pi2/provider-local";
import type { KnownProfile, LoadedConfig } from "../config/load.ts";
import type { Places } from "../config/places.ts";
import type { ProviderConfig } from "../config/schema.ts";

export const DEFAULT_PROVIDER = "lmstudio";

export const BUILT_IN: ReadonlyMap<string, KnownProfile> = new Map<string, KnownProfile>([
  ...Object.entries(PROFILES),
  ...[google, bedrock, local].flatMap((provider) =>
    Object.entries(provider.profiles).map(([name, profile]): [string, KnownProfile] => [
      name,
      { ...profile, provider },
    ]),
  ),
]);

/** Where `pi2 install` puts packages. */
export const providersFolder = ({ data }: Places) => join(data, "providers");

export const ALIASES = new Map([
  ["llama.cpp", "llamacpp"],
  ["opencode", "opencode-zen"],
  ["xai", "grok"],
]);

/** A profile with one key, such as `deepseek` or `deepseek[work]`. */
export interface Instance {
  /** With any label. */
  name: string;
  profile: string;
  label?: string;
  /** Absent for a profile that only the config defines. */
  known?: KnownProfile;
}

export function knownProfiles(config: LoadedConfig): ReadonlyMap<string, KnownProfile> {
  return config.added ? new Map([...BUILT_IN, ...config.added]) : BUILT_IN;
}

/** Adds those of its profiles whose names are free. */
export function offerProvider(config: LoadedConfig, provider: Provider): void {
  const configured = Object.entries(config.providers ?? {}).flatMap(([name, { baseUrl }]) =>
    baseUrl ? split(name).profile : [],
  );
  for (const [name, profile] of Object.entries(provider.profiles)) {
    if (knownProfiles(config).has(name) || configured.includes(name)) continue;
    config.added = (config.added ?? new Map()).set(name, { ...profile, provider });
  }
}

export function profileNames(config: LoadedConfig): string[] {
  const configured = Object.keys(config.providers ?? {}).map((name) => split(name).profile);
  return [...new Set([...knownProfiles(config).keys(), ...configured])];
}

export function isInstance(text: string, config: LoadedConfig): boolean {
  return profileNames(config).includes(split(text).profile);
}

export function parseInstance(text: string, config: LoadedConfig): Instance {
  const { profile: given, label } = split(text);
  const profile = oneOf("provider", given, profileNames(config));
  if (label !== undefined && !/^[\w.@-]{1,40}$/.test(label)) {
    throw new UsageError(
      `The label in "${text}" must be 1 to 40 letters, digits, dots, dashes or @, as in ${profile}[work].`,
    );
  }
  return { name: label ? `${profile}[${label}]` : profile, profile, label, known: knownProfiles(config).get(profile) };
}

/** The config's settings for an instance: its profile's, but for the key, under its own. */
export function configOf({ name, profile, label }: Instance, config: LoadedConfig): ProviderConfig {
  const section = (wanted: string) =>
    Object.entries(config.providers ?? {}).find(
      ([key]) => key.toLowerCase() === wanted || ALIASES.get(key.toLowerCase()) === wanted,
    )?.[1];
  return label ? { ...section(profile), apiKey: undefined, ...section(name) } : { ...section(profile) };
}

function split(text: string): { profile: string; label?: string } {
  const name = text.trim().toLowerCase();
  const [, profile = name, label] = /^([^[]*)\[(.*)\]$/.exec(name) ?? [];
  return { profile: ALIASES.get(profile) ?? profile, label };
}

export const builtInProfiles = () => [...BUILT_IN.keys()];
