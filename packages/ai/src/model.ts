import type { Model } from "./contract.ts";
import { HttpModel } from "./http-model.ts";
import { PROFILES, type Profile, type ProfileName } from "./profiles.ts";
import type { ModelSettings } from "./provider.ts";
import { ProviderError } from "./provider-error.ts";

export interface ModelOptions extends ModelSettings {
  /** Short for a `getCredential` that always gives this key. */
  apiKey?: string;
}

/** A model of a built-in profile, or of your own. Nothing is loaded or contacted until it is used. */
export function model(
  profile: ProfileName | (Profile & { name: string }),
  { apiKey, ...settings }: ModelOptions = {},
): Model {
  if (apiKey?.trim()) settings.getCredential = async () => ({ key: apiKey.trim() });
  if (typeof profile !== "string") return new HttpModel(profile, settings);
  if (Object.hasOwn(PROFILES, profile)) return new HttpModel({ name: profile, ...PROFILES[profile] }, settings);
  throw new ProviderError(
    "other",
    `There is no profile "${profile}". Use one of: ${Object.keys(PROFILES).join(", ")}.`,
  );
}
