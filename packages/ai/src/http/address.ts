import type { WireName } from "../profiles.ts";
import { ProviderError } from "../provider-error.ts";
import type { Environment } from "./proxy.ts";

const LOOPBACK = /^(localhost|.+\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/;
const PRIVATE_ADDRESS =
  /^((10|192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.[\d.]+|\[f[cd].*\])$/;
const PRIVATE_NAME = /^[^.[]+$|\.(local|lan|internal)$/;

export function isLoopback(url: URL): boolean {
  return LOOPBACK.test(url.hostname);
}

/** On this machine or its own network, where a server may be slow but is not billed or shared. */
export function isLocal(url: URL): boolean {
  return isLoopback(url) || PRIVATE_ADDRESS.test(url.hostname) || PRIVATE_NAME.test(url.hostname);
}

/** Reads a base URL as people paste it: with or without `/v1`, a last slash, or the route itself. */
export function parseBaseUrl(text: string, wire: WireName): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ProviderError("other", "The server's address must be a URL such as http://localhost:8080/v1.");
  }
  if (url.username || url.password) {
    throw new ProviderError("other", "The server's URL must not hold a password; send it as a key or a header.");
  }
  const path = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|responses|messages)$/, "");
  url.pathname =
    wire === "messages"
      ? path.replace(/\/v1$/, "")
      : path || (url.hostname.endsWith(".azure.com") ? "/openai/v1" : "/v1");
  return url;
}

/** The URL without its query, which may hold a token, and without a last slash. */
export function shownUrl(url: URL): string {
  return url.origin + url.pathname.replace(/\/$/, "");
}

/** Fills in each `{NAME}` of a profile's base URL. */
export function fillVariables(template: string, env: Environment): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = env[name]?.trim() ?? "";
    if (/^[\w-]+$/.test(value)) return value;
    throw new ProviderError("other", `Its address is ${template}. Set ${name}, or give the whole base URL.`);
  });
}
