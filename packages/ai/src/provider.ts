import { CONTRACT_VERSION, type Model, type ServedModel } from "./contract.ts";
import type { Environment } from "./http/proxy.ts";
import type { JsonObject } from "./messages.ts";
import type { OAuth } from "./oauth/contract.ts";
import type { Price } from "./pricing.ts";

/** An API key, or the access token of a sign-in. */
export interface Credential {
  key: string;
  /** Present for a sign-in whose token expires. */
  oauth?: {
    refreshToken?: string;
    /** In milliseconds since 1970. */
    expires?: number;
    /** Whatever else a refresh needs, such as an issued client id. */
    data?: JsonObject;
  };
}

/** A named service. */
export interface ProviderProfile {
  baseUrl?: string;
  /** The default model. */
  model?: string;
  /** What `pi2 models` shows without asking the service. Their windows and `images` come back in the settings. */
  models?: readonly Omit<ServedModel, "loaded">[];
  /** The environment variable that holds its key. */
  keyVariable?: string;
  /** It can do without that key, as with the AWS and Google default credential chains. */
  keyOptional?: boolean;
  oauth?: OAuth;
  /** It is used only with a label, which a command of its own sets up and stores a key for. This is that command,
   * with `NAME` for the label. */
  setUp?: string;
}

/** What a user can say about one model. */
export interface ModelSettings {
  /** The model's id. By default the profile's, or else the one that the server has loaded. */
  model?: string;
  baseUrl?: string;
  contextWindow?: number;
  /** Whether the model takes images, where that is not known or is known wrongly. */
  images?: boolean;
  headers?: Record<string, string>;
  /** Merged into the body of every request. */
  extraBody?: JsonObject;
  /** Where proxies and a service's own variables, such as its region, are read. It need hold no keys. */
  env?: Environment;
  /** How long the server may be silent. By default 300 s, and without limit for a local one. */
  idleTimeoutMs?: number;
  /** Called for each request, so that a token can be refreshed. A provider never opens the key store. */
  getCredential?(signal?: AbortSignal): Promise<Credential | undefined>;
}

export interface ProviderSettings extends ModelSettings {
  /** Which of the provider's profiles. */
  profile: string;
  /** For `info.provider`: the profile's name, with any label, as in `vertex[work]`. */
  instance: string;
  host: Host;
}

/** npm packages that are too heavy to ship, installed together on first use. */
export interface PackageSet {
  /** Names the folder that they go in. */
  name: string;
  /** Exact versions, by name. */
  packages: Record<string, string>;
  /** Leaves out optional dependencies; list the wanted ones in `packages`. */
  omitOptional?: boolean;
}

/** What the application provides to a provider. Each method rejects with a `ProviderError` that says what to do. */
export interface Host {
  /** For what can be downloaded again. It may not exist yet. */
  readonly cacheDir: string;
  /** Ask before any download. `what` completes "Download …?", size included. Resolves if the user agrees. */
  confirmDownload(what: string, signal?: AbortSignal): Promise<void>;
  /** Shows how far a download has come, in bytes. Call it as often as you like. */
  progress(label: string, done: number, total: number): void;
  isInstalled(set: PackageSet): boolean;
  /** Installs the set if it is missing, with install scripts off, and imports `specifier` from it. */
  importFrom<Module>(set: PackageSet, specifier: string, signal?: AbortSignal): Promise<Module>;
}

export interface Provider {
  contract: typeof CONTRACT_VERSION;
  profiles: Record<string, ProviderProfile>;
  /** By prefix of the model id. These beat the built-in table, and a user's own beat these. */
  prices?: Record<string, Price>;
  /** Must load and contact nothing; that is for the model's `ready` and `stream`. */
  createModel(settings: ProviderSettings): Model;
}

/** Stamps a provider with the version of the contract that it was built against. */
export function defineProvider(provider: Omit<Provider, "contract">): Provider {
  return { contract: CONTRACT_VERSION, ...provider };
}
