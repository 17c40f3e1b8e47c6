import { type Model, model, PROFILES, type Profile, ProviderError } from "@pi2/ai";
import type { Choices } from "./choices.ts";
import type { LoadedConfig } from "./config/load.ts";
import type { ProviderConfig } from "./config/schema.ts";
import type { Environment } from "./places.ts";
import { oneOf, UsageError } from "./usage-error.ts";

export const DEFAULT_PROVIDER = "lmstudio";
/** The provider's name for a server that is given only by its address. */
const ENDPOINT = "endpoint";
export const BUILT_IN: Readonly<Record<string, Profile>> = PROFILES;

export interface Connected {
  model: Model;
  baseUrl: string;
  /** Where its key came from, or would come from. */
  keySource: string;
}

export function providerNames(config: LoadedConfig): string[] {
  return [
    ...new Set([...Object.keys(BUILT_IN), ...Object.keys(config.providers ?? {}).map((name) => name.toLowerCase())]),
  ];
}

/** The model that the choices name, with its key and settings. Contacts nothing. */
export function connect(choices: Choices, config: LoadedConfig, env: Environment): Connected {
  const bare = choices.provider === undefined && choices.endpoint !== undefined;
  const name = bare ? ENDPOINT : oneOf("provider", choices.provider ?? DEFAULT_PROVIDER, providerNames(config));
  const own = bare ? {} : configOf(name, config);
  const builtIn = Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name] : undefined;
  const baseUrl = choices.endpoint ?? own.baseUrl ?? builtIn?.baseUrl;
  if (!baseUrl) throw new UsageError(`${config.file}: providers.${name} needs a baseUrl.`);

  // PI_API_KEY is for whatever server the user points at, so no named service ever gets it.
  const variables = [builtIn?.keyVariable, choices.endpoint || builtIn?.server ? "PI_API_KEY" : undefined];
  const variable = variables.find((one) => one && env[one]?.trim());
  const apiKey = own.apiKey ?? (variable && env[variable]);
  const configured = `providers.${name}.apiKey in ${config.file}`;
  if (!apiKey && builtIn?.keyVariable && baseUrl === builtIn.baseUrl) {
    throw new UsageError(`${name} needs a key. Set ${builtIn.keyVariable}, or ${configured}.`);
  }

  try {
    const profile = { ...builtIn, name, baseUrl, wire: own.wire ?? builtIn?.wire ?? "chat" };
    const contextWindow = choices.contextWindow ?? own.contextWindow;
    return {
      model: model(profile, { ...own, baseUrl, apiKey, contextWindow, model: choices.model ?? own.model, env }),
      baseUrl,
      keySource: own.apiKey ? configured : (variable ?? variables.find(Boolean) ?? configured),
    };
  } catch (error) {
    if (!ProviderError.is(error)) throw error;
    throw new UsageError(
      `${choices.endpoint ? "--endpoint" : `${config.file}: providers.${name}.baseUrl`}: ${error.message}`,
    );
  }
}

function configOf(name: string, config: LoadedConfig): ProviderConfig {
  const problem = config.unusable.get(name);
  if (problem) throw new UsageError(problem);
  return Object.entries(config.providers ?? {}).find(([key]) => key.toLowerCase() === name)?.[1] ?? {};
}
