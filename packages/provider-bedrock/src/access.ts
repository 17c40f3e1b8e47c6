import type { BedrockRuntimeClient, BedrockRuntimeClientConfig } from "@aws-sdk/client-bedrock-runtime";
import { ProviderError, type ProviderSettings, type Transport, untilAborted } from "@pi2/ai";
import { createClient } from "./client.ts";
import { DEFAULT_REGION, PROFILE } from "./profile.ts";
import type { Sdk } from "./sdk.ts";

/** The credentials for one request. */
export interface RequestAuth {
  config: BedrockRuntimeClientConfig;
  secrets: string[];
}

/** A bearer token if there is one; else SigV4, with what AWS's default chain finds. */
export class Access {
  readonly #sdk: Sdk;
  readonly #settings: ProviderSettings;
  readonly #transport: Transport;
  /** Keeps its credentials until they expire. */
  #chain?: BedrockRuntimeClient["config"];

  constructor(sdk: Sdk, settings: ProviderSettings, transport: Transport) {
    this.#sdk = sdk;
    this.#settings = settings;
    this.#transport = transport;
  }

  async grant(region: string | undefined, signal?: AbortSignal): Promise<RequestAuth> {
    const token = (await this.#settings.getCredential?.(signal))?.key.trim();
    if (!token) return untilAborted(this.#defaultChain(region), signal);
    const config = { region: region ?? DEFAULT_REGION, token: { token }, authSchemePreference: ["httpBearerAuth"] };
    return { config, secrets: [token] };
  }

  async #defaultChain(named: string | undefined): Promise<RequestAuth> {
    try {
      this.#chain ??= await this.#openChain(named);
      const [region, credentials] = await Promise.all([this.#chain.region(), this.#chain.credentials()]);
      const secrets = [credentials.secretAccessKey, credentials.sessionToken ?? ""];
      return { config: { region, credentials, authSchemePreference: ["sigv4"] }, secrets };
    } catch (error) {
      this.#chain = undefined;
      if (ProviderError.is(error)) throw error;
      const reason = (error as Error).message.replace(/\.$/, "");
      throw new ProviderError(
        "auth",
        `AWS credentials failed: ${reason}. Set ${PROFILE.keyVariable} or AWS_PROFILE, or run "aws sso login".`,
      );
    }
  }

  /** The SDK offers its chain only as part of a client. This one makes the chain's own requests, and no others. */
  async #openChain(named: string | undefined): Promise<BedrockRuntimeClient["config"]> {
    const profile = this.#settings.env?.AWS_PROFILE || undefined;
    const open = (region?: string) =>
      createClient(this.#sdk, { profile, region }, (url, request) => this.#transport.open(url, request)).config;
    const ofProfile = () => open().region();
    return open(named ?? (await ofProfile().catch(() => DEFAULT_REGION)));
  }
}
