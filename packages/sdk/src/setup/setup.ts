import { existsSync } from "node:fs";
import type { Prompter } from "@pi2/agent-core";
import type { Provider } from "@pi2/ai";
import { Keyring } from "@pi2/ai/keys";
import { Redactor } from "@pi2/tools/internal";
import { type LoadedConfig, loadConfig } from "../config/load.ts";
import { type Environment, findPlaces, type Places, SERVER_PORT } from "../config/places.ts";
import { offerProvider, providersFolder } from "../providers/registry.ts";
import { knownKeys } from "./secrets.ts";

export interface SetupOptions {
  /** By default, the process's. */
  cwd?: string;
  /** By default, the process's. */
  env?: Environment;
  /** More folders of the workspace, relative to `cwd`. */
  addDirs?: readonly string[];
  /** Use the project's `.pi2/config.yaml`, and remember that until the file changes. */
  trustProject?: boolean;
  /** Without one, whatever needs approval is refused. */
  prompter?: Prompter;
  /** Beside the built-in ones. Where the user has installed or configured a profile of the same name, theirs counts. */
  providers?: readonly Provider[];
}

/** The user's config and keys, as seen from one folder. Only `readSetup` can make one. */
export interface Setup {
  env: Environment;
  places: Places;
  /** @internal */
  config: LoadedConfig;
  /** @internal */
  keyring: Keyring;
  /** @internal Knows every key. */
  redactor: Redactor;
  /** @internal Set for a session with the option `checkout`. `env` is filled in once the dependencies are there. */
  ownCheckout?: { folder: string; env: Record<string, string> };
  /** @internal Set if the home folder is hidden from the session. Gives what shows all the same, under these allow rules. */
  openInHome?(allow: readonly string[]): string[];
}

/** `notify` hears warnings, such as that a project's config is not trusted. */
export async function readSetup(
  options: SetupOptions = {},
  notify: (message: string) => void = () => {},
): Promise<Setup> {
  const env = options.env ?? process.env;
  const places = findPlaces(options.cwd ?? process.cwd(), options.addDirs ?? [], env);
  const config = await loadConfig(places, env, { ...options, notify });
  if (existsSync(providersFolder(places)))
    config.added = (await import("../providers/installed-providers.ts")).installedProfiles(places, notify);
  for (const provider of options.providers ?? []) offerProvider(config, provider);
  const redactor = new Redactor();
  for (const [name, key] of knownKeys(config, env)) redactor.add(name, key);
  const keyring = await Keyring.open(places.config, {
    store: config.credentials,
    onSecret: (name, secret) => redactor.add(name, secret),
    onProblem: notify,
  });
  return { env, places, config, keyring, redactor };
}

/** The config's `server` section, with its default port. */
export const serverConfig = ({ config }: Setup) => ({ port: SERVER_PORT, ...config.server });
