import { ProviderError, type ProviderSettings } from "@pi2/ai";

type Place = Pick<ProviderSettings, "baseUrl" | "env">;

export const DEFAULT_REGION = "us-east-1";

/** The region that the model's ARN, the base URL or the environment names, in that order. */
export function namedRegion({ baseUrl = "", env = {} }: Place, model: string): string | undefined {
  const region =
    /^arn:[\w-]+:bedrock:([^:]+):/.exec(model)?.[1] ??
    /\bbedrock-runtime(?:-fips)?\.([a-z]+(?:-[a-z]+)+-\d+)\./.exec(baseUrl)?.[1] ??
    ((env.AWS_REGION || env.AWS_DEFAULT_REGION)?.trim() || undefined);
  // It becomes part of the name of the host that gets the key.
  if (region === undefined || /^[a-z\d-]+$/.test(region)) return region;
  throw new ProviderError("other", `AWS_REGION must be a region such as "${DEFAULT_REGION}".`);
}

/** Without a base URL, the SDK knows the region's address. */
export function checkedBaseUrl({ baseUrl }: Place): string | undefined {
  if (baseUrl === undefined) return undefined;
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href;
  throw new ProviderError("other", "The base URL must be an http or https URL, with no password in it.");
}
