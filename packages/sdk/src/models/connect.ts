import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Host, type Model, type ModelInfo, type ModelSettings, model, type Price, ProviderError } from "@pi2/ai";
import { byLongestPrefix, CLOSED_MAKERS, makersListing, routeOf, windowAtBasePrice } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import google from "@pi2/provider-google";
import { expandHome } from "../config/places.ts";
import type { Choices } from "../config/settings.ts";
import { checkedModel } from "../providers/provider-check.ts";
import { BUILT_IN, configOf, DEFAULT_PROVIDER, type Instance, parseInstance } from "../providers/registry.ts";
import {
  credentialFor,
  findKey,
  howToGiveKey,
  inConsole,
  type KeySource,
  notSetUp,
  wantsKey,
} from "../setup/key-sources.ts";
import { withoutKeys } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";

export interface Target extends Pick<Choices, "provider" | "endpoint" | "model" | "contextWindow"> {}

export interface Substitute {
  /** A fallback or a probe rather than the server that the user named, so it is not sent `PI_API_KEY`. */
  substitute?: boolean;
}

export interface Connected extends Model {
  instance: Instance;
  baseUrl?: string;
  /** Where its key comes from, if it has one. */
  keySource(): KeySource | undefined;
}

/** A server that is given only by its address. */
const ENDPOINT: Instance = { name: "endpoint", profile: "" };

export function instanceOf({ provider, endpoint }: Target, { config }: Setup): Instance {
  return provider === undefined && endpoint !== undefined
    ? ENDPOINT
    : parseInstance(provider ?? DEFAULT_PROVIDER, config);
}

/** The model that a target names, with its key, settings and price. Contacts nothing. */
export function connect(target: Target & Substitute, setup: Setup, host: Host): Connected {
  const { config } = setup;
  const instance = instanceOf(target, setup);
  const { name, known } = instance;
  const problem = config.unusable.get(name);
  if (problem) throw new UsageError(problem);
  const own = configOf(instance, config);
  const baseUrl = target.endpoint ?? own.baseUrl;
  const generic = !target.substitute && (target.endpoint !== undefined || known?.server !== undefined);
  const keySource = () => findKey(instance, setup, generic);
  if (known?.setUp && !(instance.label && keySource())) throw new UsageError(notSetUp(instance, setup));
  // A gateway in a service's place may want no key.
  const needsKey = instance.label || (wantsKey(known) && !baseUrl);
  if (needsKey && !keySource())
    throw new UsageError(`${name} needs a key: ${howToGiveKey(instance)}${inConsole(`/provider add ${name}`)}`);

  const id = target.model ?? own.model;
  const listed = known?.models?.find((one) => one.id === (id ?? known.model));
  const settings: ModelSettings = {
    baseUrl,
    model: known?.provider ? asFile(id, setup) : id,
    contextWindow: target.contextWindow ?? own.contextWindow ?? listed?.contextWindow,
    images: own.images ?? listed?.images,
    headers: own.headers,
    extraBody: own.extraBody,
    env: withoutKeys(setup),
    getCredential: () => credentialFor(instance, setup, generic),
  };
  try {
    let made: Model;
    const forProvider = { ...settings, profile: instance.profile, instance: name, host };
    const route = known && !known.provider ? routeOf(known, settings) : undefined;
    if (known?.provider) made = checkedModel(known.provider, forProvider);
    else if (route?.wire === "gemini")
      made = checkedModel(google, { ...forProvider, model: route.model, baseUrl: route.baseUrl.href });
    else if (known) made = model({ ...known, name, wire: own.wire ?? known.wire }, settings);
    else if (baseUrl) made = model({ name, baseUrl, wire: own.wire ?? "chat" }, settings);
    else throw new UsageError(`${config.file}: providers.${name} needs a baseUrl.`);
    const priceOf = ({ model: id, price }: ModelInfo) =>
      byLongestPrefix(config.pricing ?? {}, id) ??
      byLongestPrefix(known?.provider?.prices ?? {}, id) ??
      price ??
      (BUILT_IN.has(instance.profile) ? undefined : makersListing(id, CLOSED_MAKERS)?.price);
    return Object.assign(priced(made, priceOf, settings), { instance, baseUrl: baseUrl ?? known?.baseUrl, keySource });
  } catch (error) {
    if (!ProviderError.is(error)) throw error;
    const source = target.endpoint ? "--endpoint" : own.baseUrl ? `${config.file}: providers.${name}.baseUrl` : name;
    throw new UsageError(`${source}: ${error.message}`);
  }
}

/** A provider does not know the working folder, so a weights file gets its whole path. */
function asFile(name: string | undefined, { places }: Setup): string | undefined {
  if (!name || !/\.gguf$/i.test(name)) return name;
  const path = resolve(places.cwd, expandHome(name, places.home));
  return existsSync(path) || /^[.~]/.test(name) ? path : name;
}

/** The id may be known only later, and so may what the service says of it, so the price is looked up each time. */
function priced(inner: Model, priceOf: (info: ModelInfo) => Price | undefined, settings: ModelSettings): Model {
  return {
    contract: inner.contract,
    get info() {
      const { info } = inner;
      const price = priceOf(info);
      return { ...info, price, contextWindow: settings.contextWindow ?? windowAtBasePrice(info.contextWindow, price) };
    },
    ready: inner.ready?.bind(inner),
    list: inner.list?.bind(inner),
    stream: inner.stream.bind(inner),
    dispose: inner.dispose?.bind(inner),
  };
}
