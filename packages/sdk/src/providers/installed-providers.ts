import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf } from "@pi2/agent-core/internal";
import {
  CONTRACT_VERSION,
  type Model,
  type ModelInfo,
  type OAuth,
  type Provider,
  ProviderError,
  type ProviderProfile,
  type ProviderSettings,
  untilAborted,
} from "@pi2/ai";
import { orNothing, readText } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import type { KnownProfile } from "../config/load.ts";
import type { Places } from "../config/places.ts";
import { assertProfileName, assertProvider, checkedModel } from "./provider-check.ts";
import { providersFolder } from "./registry.ts";

/** A package's profiles and prices, saved when it was installed, so that start-up need not load its code. */
interface Description {
  version: typeof VERSION;
  packageVersion: string;
  /** It awaits at the top level of a module. */
  awaits: boolean;
  profiles: Record<string, Omit<ProviderProfile, "oauth"> & { signIn?: SignIn }>;
  prices?: Provider["prices"];
}

interface SignIn {
  issuer: string;
  refreshes: boolean;
}

export interface InstalledProvider extends Description {
  name: string;
  folder: string;
}

const DESCRIPTION_FILE = "provider.json";
const VERSION = 1;
const MAX_KB = 1024;

export const folderFor = (name: string, places: Places) => join(providersFolder(places), name.replace("/", "+"));

export function writeDescription(
  folder: string,
  { profiles, prices }: Provider,
  about: Pick<Description, "packageVersion" | "awaits">,
): void {
  const plain = Object.entries(profiles).map(([name, { baseUrl, model, models, keyVariable, keyOptional, oauth }]) => {
    const signIn = oauth && { issuer: oauth.issuer, refreshes: oauth.refresh !== undefined };
    return [name, { baseUrl, model, models, keyVariable, keyOptional, signIn }];
  });
  const description: Description = { version: VERSION, ...about, profiles: Object.fromEntries(plain), prices };
  const text = `${JSON.stringify(description)}\n`;
  if (Buffer.byteLength(text) > MAX_KB * 1024)
    throw new UsageError(
      "The provider's profiles and prices take over 1 MB. Leave out `models`, and give its model a `list`.",
    );
  writeFileSync(join(folder, DESCRIPTION_FILE), text);
}

/** Whether the folder is a newer pi2's, which this one must neither use nor replace. */
export function isFromNewerPi2(folder: string): boolean {
  return orNothing(() => readDescription(folder).version > VERSION) ?? false;
}

function readDescription(folder: string): Description {
  return JSON.parse(readText(join(folder, DESCRIPTION_FILE), MAX_KB));
}

/** The names of the packages that have a folder, whole or damaged. */
export function installedNames(places: Places): string[] {
  const parent = providersFolder(places);
  const folders = existsSync(parent) ? readdirSync(parent).sort() : [];
  return folders.filter((folder) => !folder.startsWith(".")).map((folder) => folder.replace("+", "/"));
}

/** A package that cannot be used is skipped with a notice, so that the others still load. */
export function installedProviders(places: Places, notify: (message: string) => void = () => {}): InstalledProvider[] {
  return installedNames(places).flatMap((name) => {
    const folder = folderFor(name, places);
    try {
      const description = readDescription(folder);
      if (description.version > VERSION) {
        notify(`${name} is left out, because a newer pi2 installed it. Update pi2.`);
        return [];
      }
      if (description.version !== VERSION) throw new Error(`its ${DESCRIPTION_FILE} is damaged`);
      // A later pi2 may have taken one of its names.
      for (const profile of Object.keys(description.profiles)) assertProfileName(profile);
      return { ...description, name, folder };
    } catch (error) {
      notify(`${name} is left out (${messageOf(error)}). Install it again, or run: pi2 uninstall ${name}`);
      return [];
    }
  });
}

/** The profiles of all installed packages. Each stands in for its package, and loads it when first used. */
export function installedProfiles(places: Places, notify: (message: string) => void): Map<string, KnownProfile> {
  return new Map(
    installedProviders(places, notify).flatMap((installed) => {
      const provider = { prices: installed.prices, createModel: createModel.bind(undefined, installed) };
      return Object.entries(installed.profiles).map(([name, { signIn, ...profile }]): [string, KnownProfile] => [
        name,
        { ...profile, provider, oauth: signIn && lazySignIn(signIn, installed, name) },
      ]);
    }),
  );
}

function createModel(installed: InstalledProvider, settings: ProviderSettings) {
  const provider = installed.awaits ? undefined : requireProvider(installed);
  if (provider) return provider.createModel(settings);
  const {
    instance,
    profile,
    model = installed.profiles[profile]?.model ?? "",
    contextWindow,
    images = true,
  } = settings;
  const expected = { provider: instance, wire: "", model, contextWindow, images };
  return deferredModel(() => importProvider(installed), settings, expected);
}

function lazySignIn({ issuer, refreshes }: SignIn, installed: InstalledProvider, profile: string): OAuth {
  const load = async () => (await importProvider(installed)).profiles[profile]?.oauth;
  const gone = () => Promise.reject(new UsageError("The package has changed since pi2 started. Start pi2 again."));
  const refresh: OAuth["refresh"] = async (credential, context) =>
    (await load())?.refresh?.(credential, context) ?? gone();
  return {
    issuer,
    login: async (context) => (await load())?.login(context) ?? gone(),
    refresh: refreshes ? refresh : undefined,
  };
}

/** A proxy for a model whose provider is imported asynchronously. Until it is first used, `info` is what `expected` says. */
function deferredModel(load: () => Promise<Provider>, settings: ProviderSettings, expected: ModelInfo): Model {
  let model: Model | undefined;

  async function loaded(signal?: AbortSignal): Promise<Model> {
    try {
      if (model) return model;
      const provider = await untilAborted(load(), signal);
      model ??= checkedModel(provider, settings);
      return model;
    } catch (error) {
      signal?.throwIfAborted();
      throw ProviderError.is(error) ? error : new ProviderError("other", messageOf(error));
    }
  }

  return {
    contract: CONTRACT_VERSION,
    get info() {
      return model?.info ?? expected;
    },
    ready: async (signal) => (await loaded(signal)).ready?.(signal),
    async list(signal) {
      const real = await loaded(signal);
      return real.list?.(signal) ?? [{ id: real.info.model }];
    },
    async *stream(request) {
      const real = await loaded(request.signal).catch((error: ProviderError) => error);
      request.signal?.throwIfAborted();
      if (ProviderError.is(real)) yield { type: "error", error: real };
      else yield* real.stream(request);
    },
    dispose: async () => model?.dispose?.(),
  };
}

/** Imports the package from inside its folder, so that it is resolved as any dependency is. */
export const ENTRY_FILE = "provider.mjs";

interface InstalledPackage {
  name: string;
  folder: string;
}

interface Entry {
  module: { default?: { __esModule?: boolean; default?: unknown } };
}

/**
 * With `require`, which also takes ES modules, since choosing a model does not wait for anything.
 * Undefined for a package that awaits at the top level of a module, which only `importProvider` can load.
 */
export function requireProvider(installed: InstalledPackage): Provider | undefined {
  try {
    const entry = join(installed.folder, ENTRY_FILE);
    return providerIn(process.getBuiltinModule("node:module").createRequire(entry)(entry));
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code === "ERR_REQUIRE_ASYNC_MODULE") return undefined;
    throw notLoaded(error, installed);
  }
}

export async function importProvider(installed: InstalledPackage): Promise<Provider> {
  try {
    return providerIn(await import(pathToFileURL(join(installed.folder, ENTRY_FILE)).href));
  } catch (error) {
    throw notLoaded(error, installed);
  }
}

function providerIn({ module: { default: exported } }: Entry): Provider {
  // CommonJS that was compiled from an ES module has its default export one level down.
  const provider = exported?.__esModule ? exported.default : exported;
  if (provider === undefined) throw new UsageError("It has no default export. Export what defineProvider returns.");
  assertProvider(provider);
  return provider;
}

function notLoaded(error: unknown, { name, folder }: InstalledPackage): UsageError {
  return new UsageError(`Cannot use the package ${name}. ${whyNotLoaded(error).replaceAll(`${folder}/`, "")}`);
}

function whyNotLoaded(error: unknown): string {
  if (error instanceof UsageError) return error.message;
  const [line] = messageOf(error).split("\n");
  // `npm init` makes a package CommonJS.
  if (/Cannot use import statement|Unexpected token 'export'/.test(line ?? ""))
    return 'It is written as an ES module, so put "type": "module" in its package.json.';
  switch ((error as NodeJS.ErrnoException | undefined)?.code) {
    case "ERR_REQUIRE_ESM":
      return "This Node cannot load it. Use Node 20.19, 22.12 or later.";
    case "ERR_MODULE_NOT_FOUND":
    case "MODULE_NOT_FOUND":
      return `A file is missing, as when a package was not built before it was installed: ${line}`;
    case "ERR_UNKNOWN_FILE_EXTENSION":
    case "ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING":
      return `Node loads only JavaScript from a package, so compile it first: ${line}`;
    default:
      return `Loading it failed: ${line}`;
  }
}
