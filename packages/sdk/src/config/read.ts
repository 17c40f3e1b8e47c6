import { resolve } from "node:path";
import { isJsonObject, type Json } from "@pi2/ai";
import { readText } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import type { LoadedConfig } from "./load.ts";
import { type Environment, expandHome, type Places } from "./places.ts";
import { Config } from "./schema.ts";
import { validate } from "./validate.ts";
import { parseYaml } from "./yaml.ts";

export function readConfig(file: string, places: Places, env: Environment): Promise<LoadedConfig> {
  return parseConfig(file, readText(file), places.config, places, env);
}

/** Relative paths in it start from `base`. */
export async function parseConfig(
  file: string,
  text: string,
  base: string,
  { home }: Places,
  env: Environment,
): Promise<LoadedConfig> {
  const unusable = new Map<string, string>();

  const fill = (text: string, path: string[]) => {
    const unset: string[] = [];
    const filled = text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback?: string) => {
      const value = env[name]?.trim() || fallback;
      if (value === undefined) unset.push(name);
      return value ?? "";
    });
    if (unset.length === 0) return filled;
    const problem = `${file}: ${path.join(".")} needs the environment variable ${unset[0]}, which is not set.`;
    // A key that is missing for one provider must not keep the user from the others.
    const [section, provider] = path;
    if (section?.toLowerCase() !== "providers" || !provider) throw new UsageError(problem);
    unusable.set(provider.toLowerCase(), problem);
    return undefined;
  };

  const expand = (value: Json | undefined, path: string[]): Json | undefined => {
    // An MCP server's variables are filled in when it starts, so that one which is unset stops only that server.
    // A hook's are its shell's.
    if (typeof value === "string") return /^(mcp.?servers|hooks)$/i.test(path[0] ?? "") ? value : fill(value, path);
    if (Array.isArray(value)) return value.map((item, index) => expand(item, [...path, String(index)]) ?? null);
    if (!isJsonObject(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => [key, expand(item, [...path, key])]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  };

  const config = await validate(Config, expand(parseYaml(file, text), []) ?? {}, file);
  const absolute = (path: string) => resolve(base, expandHome(path, home));
  if (config.sessionDir) config.sessionDir = absolute(config.sessionDir);
  if (config.trace?.dir) config.trace.dir = absolute(config.trace.dir);
  if (config.skills) config.skills = config.skills.map(absolute);
  if (config.sandbox?.writable) config.sandbox.writable = config.sandbox.writable.map(absolute);
  return { ...config, file, unusable };
}
