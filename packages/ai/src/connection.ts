import type { ModelInfo, Reasoning } from "./contract.ts";
import { fillVariables, parseBaseUrl } from "./http/address.ts";
import type { Transport } from "./http/transport.ts";
import type { JsonObject } from "./messages.ts";
import type { OptionalFields } from "./optional-fields.ts";
import { type Profile, type Quirks, quirksOfHost, type WireName } from "./profiles.ts";
import type { ModelSettings } from "./provider.ts";
import { byLongestPrefix, nearestEffort, type Traits } from "./traits.ts";

/** All that a wire needs for one request to one model. */
export interface Connection {
  info: ModelInfo;
  traits: Traits;
  quirks: Quirks;
  baseUrl: URL;
  /** The key among them. */
  headers: Record<string, string>;
  extraBody?: JsonObject;
  /** The key is the token of a sign-in, under which the service takes less. */
  subscription: boolean;
  transport: Transport;
  optionalFields: OptionalFields;
  /** The request's, in a form that fits any header or field. */
  conversationId: string;
}

/** The reasoning effort that this model accepts, in the words of OpenAI's wires; undefined to send none. */
export function effortFor(wanted: Reasoning | undefined, { traits, quirks }: Connection) {
  const accepted = traits.efforts ?? quirks.efforts;
  // A model that we know nothing of may not think at all, and then it refuses even "none".
  if (!accepted && wanted === "off") return undefined;
  const level = nearestEffort(wanted, accepted ?? ["low", "medium", "high"]);
  return level === "off" ? "none" : level;
}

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
