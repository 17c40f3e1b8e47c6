import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import type { OAuth, Provider, ProviderProfile } from "@pi2/ai";
import type { Places } from "../places.ts";
import { UsageError } from "../usage-error.ts";
import { assertProfileName, assertProvider } from "./provider-check.ts";
import { type Known, providersFolder } from "./registry.ts";

/** What a package said of itself when it was installed. A start reads this, and none of the package's code. */
export interface Description {
  name: string;
  version: string;
  profiles: Record<string, Omit<ProviderProfile, "oauth"> & { signIn?: SignIn }>;
  prices?: Provider["prices"];
}

interface SignIn {
  issuer: string;
  refreshes: boolean;
}

export interface InstalledProvider extends Description {
  folder: string;
}

export const DESCRIPTION_FILE = "provider.json";
/** Imports the package from inside its folder, so that it is resolved as any dependency is. */
export const ENTRY_FILE = "provider.mjs";

export const folderFor = (name: string, places: Places) => join(providersFolder(places), name.replace("/", "+"));

/** The names of the packages that have a folder, whole or damaged. */
export function installedNames(places: Places): string[] {
  const parent = providersFolder(places);
  const folders = existsSync(parent) ? readdirSync(parent).sort() : [];
  return folders.filter((folder) => !folder.startsWith(".")).map((folder) => folder.replace("+", "/"));
}

/** One that cannot be used is passed over, so that it keeps nobody from the others. */
export function installedProviders(places: Places, notify: (message: string) => void = () => {}): InstalledProvider[] {
  return installedNames(places).flatMap((name) => {
    const folder = folderFor(name, places);
    try {
      const description: Description = JSON.parse(readFileSync(join(folder, DESCRIPTION_FILE), "utf8"));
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
export function installedProfiles(places: Places, notify: (message: string) => void): Map<string, Known> {
  return new Map(
    installedProviders(places, notify).flatMap((installed) => {
      const load = () => loadProvider(installed);
      const provider: Known["provider"] = {
        prices: installed.prices,
        createModel: (settings) => load().createModel(settings),
      };
      return Object.entries(installed.profiles).map(([name, { signIn, ...profile }]): [string, Known] => [
        name,
        { ...profile, provider, oauth: signIn && deferred(signIn, () => load().profiles[name]?.oauth) },
      ]);
    }),
  );
}

function deferred({ issuer, refreshes }: SignIn, load: () => OAuth | undefined): OAuth {
  const gone = () => Promise.reject(new UsageError("The package has changed since pi2 started. Start pi2 again."));
  return {
    issuer,
    login: (context) => load()?.login(context) ?? gone(),
    refresh: refreshes ? (credential, context) => load()?.refresh?.(credential, context) ?? gone() : undefined,
  };
}

/** With `require`, which also takes ES modules, since choosing a model does not wait for anything. */
export function loadProvider({ name, folder }: Pick<InstalledProvider, "name" | "folder">): Provider {
  try {
    const entry = join(folder, ENTRY_FILE);
    const { default: exported } = process.getBuiltinModule("node:module").createRequire(entry)(entry).module;
    // CommonJS that was compiled from an ES module has its default export one level down.
    const provider: unknown = exported?.__esModule ? exported.default : exported;
    if (provider === undefined) throw new UsageError("It has no default export. Export what defineProvider returns.");
    assertProvider(provider);
    return provider;
  } catch (error) {
    throw new UsageError(`Cannot use the package ${name}. ${whyNotLoaded(error).replaceAll(`${folder}/`, "")}`);
  }
}

function whyNotLoaded(error: unknown): string {
  if (error instanceof UsageError) return error.message;
  const [line] = messageOf(error).split("\n");
  switch ((error as NodeJS.ErrnoException | undefined)?.code) {
    case "ERR_REQUIRE_ASYNC_MODULE":
      return "It awaits at the top level of a module. That work belongs in the model's ready().";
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
