import { type ProviderProfile, type Traits, traitsOf } from "@pi2/ai";

/** Its address depends on the region. */
export const PROFILE = {
  keyVariable: "AWS_BEARER_TOKEN_BEDROCK",
  keyOptional: true,
  model: "us.anthropic.claude-opus-5-5",
} satisfies ProviderProfile;

/** Looks past what Bedrock adds to a name, as in `arn:…/us.anthropic.claude-opus-4-6-v1:0`. */
export function bedrockTraits(model: string): Traits {
  return traitsOf(model.replace(/^(.*\/)?([a-z-]+\.)*/, "").replace(/-v\d+(:\w+)*$/, ""));
}
