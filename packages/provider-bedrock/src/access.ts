import type { BedrockRuntimeClient, BedrockRuntimeClientConfig } from "@aws-sdk/client-bedrock-runtime";
import { ProviderError, type ProviderSettings, type Transport, untilAborted } from "@pi2/ai";
import { DEFAULT_REGION, PROFILE } from "./profile.ts";
import { createClient, type Sdk } from "./sdk.ts";

/** The credentials for one request. */
export interface RequestAuth {
  config: BedrockRuntimeClientConfig;
  secrets: string[];
}

/** A bearer token if there is one; else SigV4, with what AWS's default chain finds. */
export function authorizer(sdk: Sdk, settings: ProviderSettings, transport: Transport) {
  /** Keeps its credentials until they expire. */
  let chain: BedrockRuntimeClient["config"] | undefined;

  async function defaultChain(named: string | undefined): Promise<RequestAuth> {
    try {
      chain ??= await openChain(named);
      const [region, credentials] = await Promise.all([chain.region(), chain.credentials()]);
      const secrets = [credentials.secretAccessKey, credentials.sessionToken ?? ""];
      return { config: { region, credentials, authSchemePreference: ["sigv4"] }, secrets };
    } catch (error) {
      chain = undefined;
      if (ProviderError.is(error)) throw error;
      const reason = (error as Error).message.replace(/\.$/, "");
      throw new ProviderError(
        "auth",
        `AWS credentials failed: ${reason}. Set ${PROFILE.keyVariable} or AWS_PROFILE, or run "aws sso login".`,
      );
    }
  }

  /** The SDK offers its chain only as part of a client. This one makes the chain's own requests, and no others. */
  async function openChain(named: string | undefined): Promise<BedrockRuntimeClient["config"]> {
    const profile = settings.env?.AWS_PROFILE || undefined;
    const open = (region?: string) =>
      createClient(sdk, { profile, region }, (url, request) => transport.open(url, request)).config;
    const ofProfile = () => open().region();
    return open(named ?? (await ofProfile().catch(() => DEFAULT_REGION)));
  }

  return async function grant(region: string | undefined, signal?: AbortSignal): Promise<RequestAuth> {
    const token = (await settings.getCredential?.(signal))?.key.trim();
    if (!token) return untilAborted(defaultChain(region), signal);
    const config = { region: region ?? DEFAULT_REGION, token: { token }, authSchemePreference: ["httpBearerAuth"] };
    return { config, secrets: [token] };
  };
}
