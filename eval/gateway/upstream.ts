// The providers of a run, found as pi2 finds them: from the flags, the user's config and their stored keys.

import { fillVariables, isLoopback } from "../../packages/ai/src/http/address.ts";
import type { Price, Quirks } from "../../packages/ai/src/index.ts";
import { loadCatalog } from "../../packages/ai/src/internal.ts";
import { quirksOfHost } from "../../packages/ai/src/profiles.ts";
import { UsageError } from "../../packages/ai/src/text/index.ts";
import { DEFAULT_REGION, namedRegion } from "../../packages/provider-bedrock/src/profile.ts";
import { endpoint } from "../../packages/provider-google/src/profiles.ts";
import { connect, type Target } from "../../packages/sdk/src/models/connect.ts";
import { createHost } from "../../packages/sdk/src/models/host.ts";
import { configOf } from "../../packages/sdk/src/providers/registry.ts";
import { credentialFor, howToGiveKey } from "../../packages/sdk/src/setup/key-sources.ts";
import type { Setup } from "../../packages/sdk/src/setup/setup.ts";

/** What agents get in place of a key. */
export const PLACEHOLDER = "key-of-the-eval-gateway";
const FIRST_PORT = 18_080;

export interface Upstream {
  /** The instance, or undefined for a server that is known only by its address. */
  provider?: string;
  model: string;
  /** Missing for `--provider local`, which runs inside pi2. */
  url?: URL;
  /** Where it answers on a sandbox's loopback. */
  port: number;
  key?: string;
  headers?: Record<string, string>;
  quirks: Quirks;
  /** Its section of the config for a pi2 in the sandbox, with no secret. */
  config: object;
  /** The base URL for that pi2. A hosted service keeps its name, by which pi2 knows its prices and its habits. */
  urlForPi2?: string;
  priceOf(model: string): Promise<Price | undefined>;
}

export const loopbackUrl = ({ url, port }: Pick<Upstream, "url" | "port">) =>
  url && `http://127.0.0.1:${port}${url.pathname.replace(/\/$/, "")}${url.search}`;

function addressByRegion(profile: string, model: string, { env }: Setup): string | undefined {
  if (profile === "vertex") return endpoint({ profile, env }).href;
  if (profile !== "bedrock") return undefined;
  return `https://bedrock-runtime.${namedRegion({ env }, model) ?? DEFAULT_REGION}.amazonaws.com`;
}

export async function findUpstream(target: Target, setup: Setup, index: number): Promise<Upstream> {
  await loadCatalog();
  const host = createHost(setup);
  const chosen = { ...target, substitute: index > 0 };
  const connected = connect(chosen, setup, host);
  const { instance } = connected;
  const baseUrl = connected.baseUrl ?? addressByRegion(instance.profile, connected.info.model, setup);
  const { apiKey, headers, ...own } = configOf(instance, setup.config);
  if (!baseUrl && instance.profile !== "local") {
    throw new UsageError(`The eval must know where ${instance.name} is. Give its address with --endpoint.`);
  }
  const generic = index === 0 && (target.endpoint !== undefined || instance.known?.server !== undefined);
  const credential = await credentialFor(instance, setup, generic);
  if (credential?.oauth || (!credential && !connected.baseUrl && baseUrl)) {
    throw new UsageError(`The eval needs a key for ${instance.name}: ${howToGiveKey(instance)}`);
  }

  const url = baseUrl ? new URL(fillVariables(baseUrl, setup.env)) : undefined;
  // A server says which model it has loaded, and the results are tied to that one.
  if (url && !connected.info.model) await connected.ready?.();
  const port = FIRST_PORT + index;
  const urlForPi2 = url && (isLoopback(url) ? loopbackUrl({ url, port }) : url.href.replace(/^https/, "http"));
  const prices = new Map<string, Promise<Price | undefined>>();
  async function lookUp(id: string): Promise<Price | undefined> {
    const model = connect({ ...chosen, model: id || target.model }, setup, host);
    if (!model.info.price && url) await model.list?.().catch(() => {});
    return model.info.price;
  }
  return {
    provider: instance.profile ? instance.name : undefined,
    model: connected.info.model,
    url,
    port,
    key: credential?.key,
    headers,
    quirks: (!instance.known?.provider && instance.known?.quirks) || (url ? quirksOfHost(url.hostname) : {}),
    config: { ...own, ...(url && { baseUrl: urlForPi2, apiKey: PLACEHOLDER }) },
    urlForPi2,
    priceOf(id) {
      const price = prices.get(id) ?? lookUp(id);
      prices.set(id, price);
      return price;
    },
  };
}
