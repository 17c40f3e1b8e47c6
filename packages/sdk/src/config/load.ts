import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment, Places } from "../places.ts";
import type { Config } from "./schema.ts";

export interface LoadedConfig extends Config {
  /** Where it is, or would be. */
  file: string;
  /** For each provider that needs a variable which is not set: what to say if that provider is chosen. */
  unusable: Map<string, string>;
}

export async function loadConfig(places: Places, env: Environment): Promise<LoadedConfig> {
  const [usual, short] = [join(places.config, "config.yaml"), join(places.config, "config.yml")];
  const file = [usual, short].find(existsSync);
  return file ? (await import("./read.ts")).readConfig(file, env) : { file: usual, unusable: new Map() };
}
