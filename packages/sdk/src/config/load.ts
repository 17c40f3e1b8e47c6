import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Prompter } from "@pi2/agent-core";
import type { Profile, Provider, ProviderProfile } from "@pi2/ai";
import type { ClaudeRules } from "./claude-settings.ts";
import { claudeSettingsFiles, type Environment, type Places } from "./places.ts";
import type { Config } from "./schema.ts";

/** A profile on one of our wires, or one that a provider package serves. */
export type KnownProfile =
  | (Profile & { provider?: undefined })
  | (ProviderProfile & { provider: Pick<Provider, "createModel" | "prices">; server?: undefined });

/** The user's config, and over it the project's. Its paths are absolute. */
export interface LoadedConfig extends Config {
  /** Where the user's is, or would be. */
  file: string;
  projectFile?: { path: string; trusted: boolean; hooks?: Config["hooks"]; losesGuards?: boolean };
  claudeRules?: ClaudeRules;
  /** For each provider that needs a variable which is not set: what to say if that provider is chosen. */
  unusable: Map<string, string>;
  /** The profiles that installed packages and plugins have added. */
  added?: Map<string, KnownProfile>;
}

export interface Trust {
  /** Use the project's config, and remember that until it changes. */
  trustProject?: boolean;
  /** Is asked about a project's config that is not trusted. */
  prompter?: Prompter;
  notify(message: string): void;
}

const NAMES = ["config.yaml", "config.yml"] as const;

export async function loadConfig(places: Places, env: Environment, trust: Trust): Promise<LoadedConfig> {
  const config = await ownConfig(places, env, trust);
  const files = claudeSettingsFiles(places);
  if (files.length === 0) return config;
  return { ...config, claudeRules: (await import("./claude-settings.ts")).readClaudeRules(files, places) };
}

/** Without a file, neither YAML nor the schema is loaded. */
async function ownConfig(places: Places, env: Environment, trust: Trust): Promise<LoadedConfig> {
  const [file, projectFile] = [places.config, join(places.root, ".pi2")].map((folder) =>
    NAMES.map((name) => join(folder, name)).find(existsSync),
  );
  const user = file
    ? await (await import("./read.ts")).readConfig(file, places, env)
    : { file: join(places.config, NAMES[0]), unusable: new Map() };
  if (!projectFile || projectFile === file) return user;
  return (await import("./project.ts")).withProjectConfig(user, projectFile, places, env, trust);
}
