import type { ProviderProfile } from "@pi2/ai";
import { type Environment, ProviderError, type ProviderSettings } from "@pi2/ai";

export const DEFAULT_MODEL = "gemini-4-argon";

export const PROFILES = {
  google: {
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    keyVariable: "GEMINI_API_KEY",
    model: DEFAULT_MODEL,
  },
  // Its address depends on the location.
  vertex: { keyVariable: "GOOGLE_CLOUD_API_KEY", keyOptional: true, model: DEFAULT_MODEL },
} satisfies Record<string, ProviderProfile>;

type EndpointSettings = Pick<ProviderSettings, "profile" | "baseUrl" | "env">;

const MULTI_REGIONS = ["us", "eu"];

/** The URL that the model's own path is added to. A key names its project by itself, so `project` is for ADC. */
export function endpoint({ profile, baseUrl, env = {} }: EndpointSettings, project?: string): URL {
  const isVertex = profile === "vertex";
  const location = project ? locationIn(env) : "global";
  const text = baseUrl ?? (isVertex ? `https://${vertexHost(location)}` : PROFILES.google.baseUrl);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ProviderError("other", "The base URL must be an http or https URL, with no password in it.");
  }
  const root = url.pathname.replace(/\/+$/, "") || (isVertex ? "/v1" : "/v1beta");
  url.pathname = project ? `${root}/projects/${project}/locations/${location}` : root;
  return url;
}

function locationIn(env: Environment): string {
  const location = env.GOOGLE_CLOUD_LOCATION?.trim() || "global";
  // It becomes part of the name of the host that gets the token.
  if (/^[a-z\d-]+$/.test(location)) return location;
  throw new ProviderError("other", 'GOOGLE_CLOUD_LOCATION must be a location such as "us-central1" or "global".');
}

function vertexHost(location: string): string {
  if (location === "global") return "aiplatform.googleapis.com";
  if (MULTI_REGIONS.includes(location)) return `aiplatform.${location}.rep.googleapis.com`;
  return `${location}-aiplatform.googleapis.com`;
}
