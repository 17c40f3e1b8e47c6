import { ProviderError, type ProviderProfile, type ProviderSettings, type Traits, traitsOf } from "@pi2/ai";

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

type EndpointSettings = Pick<ProviderSettings, "baseUrl" | "env">;

export const DEFAULT_REGION = "us-east-1";

/** The region that the model's ARN, the base URL or the environment names, in that order. */
export function namedRegion({ baseUrl = "", env = {} }: EndpointSettings, model: string): string | undefined {
  const region =
    /^arn:[\w-]+:bedrock:([^:]+):/.exec(model)?.[1] ??
    /\bbedrock-runtime(?:-fips)?\.([a-z]+(?:-[a-z]+)+-\d+)\./.exec(baseUrl)?.[1] ??
    ((env.AWS_REGION || env.AWS_DEFAULT_REGION)?.trim() || undefined);
  // It becomes part of the name of the host that gets the key.
  if (region === undefined || /^[a-z\d-]+$/.test(region)) return region;
  throw new ProviderError("other", `AWS_REGION must be a region such as "${DEFAULT_REGION}".`);
}

/** Without a base URL, the SDK knows the region's address. */
export function checkedBaseUrl({ baseUrl }: EndpointSettings): string | undefined {
  if (baseUrl === undefined) return undefined;
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href;
  throw new ProviderError("other", "The base URL must be an http or https URL, with no password in it.");
}
