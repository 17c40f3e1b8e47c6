import type { Model } from "./contract.ts";
import { HttpModel } from "./http-model.ts";
import type { Price } from "./pricing.ts";
import { PROFILES, type Profile, type ProfileName } from "./profiles.ts";
import type { ModelSettings } from "./provider.ts";
import { ProviderError } from "./provider-error.ts";

export interface ModelOptions extends ModelSettings {
  /** Short for a `getCredential` that always gives this key. */
  apiKey?: string;
  /** In USD a million tokens, in place of the list price. A budget needs one. */
  price?: Price;
}

/** A model of a built-in profile, or of your own. Nothing is loaded or contacted until it is used. */
export function model(profile: ProfileName | (Profile & { name: string }), options: ModelOptions = {}): Model {
  if (typeof options !== "object")
    throw new TypeError('The model\'s id goes in the options: model(profile, { model: "ID" }).');
  // OpenAI's spelling. Ignored, it would send the request and the key to the profile's own address.
  if ("baseURL" in options) throw new TypeError('The option "baseURL" is spelt "baseUrl".');
  const { apiKey, ...settings } = options;
  if (apiKey?.trim()) settings.getCredential = async () => ({ key: apiKey.trim() });
  if (typeof profile !== "string") return new HttpModel(profile, settings);
  if (Object.hasOwn(PROFILES, profile)) return new HttpModel({ name: profile, ...PROFILES[profile] }, settings);
  throw new ProviderError(
    "other",
    `There is no profile "${profile}". Use one of: ${Object.keys(PROFILES).join(", ")}.`,
  );
}
