import type { ProviderProfile } from "@pi2/ai";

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
