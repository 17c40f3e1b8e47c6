import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import type * as Runtime from "@aws-sdk/client-bedrock-runtime";
import type { BedrockRuntimeClient, BedrockRuntimeClientConfig } from "@aws-sdk/client-bedrock-runtime";
import type * as Core from "@aws-sdk/core/client";
import type { Host, PackageSet } from "@pi2/ai";

export type Sdk = typeof Runtime;

export const PACKAGES: PackageSet = {
  name: "bedrock",
  packages: { "@aws-sdk/client-bedrock-runtime": "3.1197.0", "@aws-sdk/core": "3.982.2" },
};

export async function loadSdk(host: Host, signal?: AbortSignal): Promise<Sdk> {
  if (!host.isInstalled(PACKAGES)) await host.confirmDownload("the AWS SDK for Bedrock (about 10 MB)", signal);
  const { state } = await host.importFrom<typeof Core>(PACKAGES, "@aws-sdk/core/client", signal);
  // On Node 20 it would print eight lines about its future versions, into the middle of the user's screen.
  state.warningEmitted = true;
  return host.importFrom(PACKAGES, "@aws-sdk/client-bedrock-runtime", signal);
}

type Headers = Record<string, string>;
type Incoming = Readable & Pick<IncomingMessage, "statusCode" | "headers">;

/** Sends a client's HTTP requests, with the same proxies and timeouts as every other wire. */
export type Send = (url: URL, request: { method: string; headers: Headers; body?: string }) => Promise<Incoming>;

interface SdkRequest {
  method: string;
  protocol: string;
  hostname: string;
  port?: number;
  path: string;
  query?: Record<string, string>;
  headers: Headers;
  body?: string | Uint8Array;
}

/** Whatever is not given here, the SDK reads from the environment or from ~/.aws. */
const SETTLED = {
  defaultsMode: "standard",
  defaultUserAgentProvider: async () => [["pi2"]],
  ignoreConfiguredEndpointUrls: true,
  maxAttempts: 1,
  retryMode: "standard",
  useDualstackEndpoint: false,
  useFipsEndpoint: false,
  userAgentAppId: async () => undefined,
} satisfies BedrockRuntimeClientConfig;

export function createClient(sdk: Sdk, config: BedrockRuntimeClientConfig, send: Send): BedrockRuntimeClient {
  async function handle({ method, protocol, hostname, port, path, query, headers, body }: SdkRequest) {
    const url = new URL(`${protocol}//${hostname}${port ? `:${port}` : ""}${path}`);
    url.search = String(new URLSearchParams(query));
    // The transport gives our own name. This header is not signed.
    const { "user-agent": _, ...rest } = headers;
    const incoming = await send(url, { method, headers: rest, body: body && bodyText(body) });
    return { response: { statusCode: incoming.statusCode, headers: incoming.headers, body: incoming } };
  }
  const client = new sdk.BedrockRuntimeClient({ ...SETTLED, ...config, requestHandler: { handle } });
  // It copies a trace id from the environment into a header.
  client.middlewareStack.remove("recursionDetectionMiddleware");
  return client;
}

export function bodyText(body: string | Uint8Array): string {
  return typeof body === "string" ? body : new TextDecoder().decode(body);
}
