import { fillVariables, parseBaseUrl } from "./http/address.ts";
import { type Profile, type Quirks, quirksOfHost, type WireName } from "./profiles.ts";
import type { ModelSettings } from "./provider.ts";
import { byLongestPrefix } from "./traits.ts";

/** How one model of a profile is reached. */
export interface Route {
  /** As the service knows it. Empty if none is named. */
  model: string;
  /** Gemini's wire is in a provider package. */
  wire: WireName | "gemini";
  baseUrl: URL;
  quirks: Quirks;
}

/** Anthropic's wire at AWS, which refuses a request that has its key in two headers. */
const AWS = /(^|\.)(bedrock-mantle|bedrock-runtime|aws-external-anthropic)\./;

export function routeOf(profile: Profile, settings: ModelSettings): Route {
  const given = parseBaseUrl(settings.baseUrl ?? fillVariables(profile.baseUrl, settings.env ?? {}), profile.wire);
  const named = settings.model ?? profile.model ?? "";
  const common = profile.quirks ?? quirksOfHost(given.hostname);
  const quirks = { ...common, ...common.byModel?.find(([pattern]) => pattern.test(named.toLowerCase()))?.[1] };
  const { wire = profile.wire, path } = quirks.route ?? {};
  if (wire === "messages" && AWS.test(given.hostname)) quirks.keyHeader ??= "x-api-key";
  const baseUrl = path
    ? parseBaseUrl(given.href.replace("/openai/v1", path), wire === "gemini" ? "chat" : wire)
    : given;
  return { model: byLongestPrefix(quirks.aliases ?? {}, named) ?? named, wire, baseUrl, quirks };
}
